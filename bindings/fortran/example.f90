! Samefold from Fortran: single calls on host arrays, then a plan with an expression on device memory.
!
!     gfortran samefold.f90 example.f90 $(pkg-config --libs samefold)
program example
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use samefold
  implicit none

  integer, parameter :: layers = 1000
  real(c_double), target :: volume(4, 4, layers)
  type(c_ptr) :: context

  call random_number(volume)
  call check(samefold_context_create(samefold_context_options(), context))
  call find_minima()
  call find_least_element()
  call sum_squares()
  call samefold_context_destroy(context)

contains

  subroutine find_minima()
    integer(c_int64_t), target :: lowest(4, 4)
    type(samefold_view), target :: input, output

    call samefold_view_init(input, SAMEFOLD_F64, shape(volume, c_int64_t), c_loc(volume))
    call samefold_view_init(output, SAMEFOLD_I64, shape(lowest, c_int64_t), c_loc(lowest))
    call check(samefold_fold(context, SAMEFOLD_ARGMIN, input%array, samefold_dim(3), output%array))

    if (any(lowest + 1 /= minloc(volume, dim=3))) error stop 'argmin differs from minloc'
    print '(a, 16i4)', 'minloc:', lowest + 1
  end subroutine

  ! Over several dimensions, the result is a position in array element order.
  subroutine find_least_element()
    integer(c_int32_t), target :: matrix(2, 3) = reshape([5, 1, 6, 8, 7, 9], [2, 3])
    integer(c_int64_t), target :: lowest
    type(samefold_view), target :: input, output

    call samefold_view_init(input, SAMEFOLD_I32, shape(matrix, c_int64_t), c_loc(matrix))
    call samefold_view_init(output, SAMEFOLD_I64, shape(lowest, c_int64_t), c_loc(lowest))
    call check(samefold_fold(context, SAMEFOLD_ARGMIN, input%array, SAMEFOLD_ALL_AXES, &
      output%array))

    if (lowest + 1 /= minloc([matrix], dim=1)) error stop 'argmin is not in array element order'
    print '(a, i0)', 'least element of the matrix: ', lowest + 1
  end subroutine

  subroutine sum_squares()
    real(c_double), target :: sums(layers)
    character(kind=c_char, len=6), target :: square = 'v * v'//c_null_char
    type(samefold_view), target :: input, output
    type(samefold_result), target :: result
    type(c_ptr), target :: inputs(1), results(1)
    type(c_ptr) :: buffer, plan

    call check(samefold_allocate(context, c_sizeof(volume), buffer))
    call check(samefold_upload(context, buffer, 0_c_int64_t, c_loc(volume), c_sizeof(volume)))
    call samefold_view_init(input, SAMEFOLD_F64, shape(volume, c_int64_t), buffer, &
      memory=SAMEFOLD_DEVICE, name='v')
    call samefold_view_init(output, SAMEFOLD_F64, shape(sums, c_int64_t), c_loc(sums))

    result = samefold_result(op=SAMEFOLD_SUM, axes=ior(samefold_dim(1), samefold_dim(2)), &
      value=c_loc(square), output=c_loc(output%array))
    inputs = c_loc(input%array)
    results = c_loc(result)
    call check(samefold_plan_create(context, samefold_problem(order=SAMEFOLD_COLUMN_MAJOR, &
      input_count=1, inputs=c_loc(inputs), result_count=1, results=c_loc(results)), 0, plan))
    call check(samefold_plan_run(plan, samefold_run()))
    call check(samefold_plan_wait(plan, c_null_ptr))
    call samefold_plan_destroy(plan)
    call samefold_free(context, buffer)

    if (.not. all(abs(sums - sum(sum(volume**2, dim=1), dim=1)) < 1e-13_c_double)) &
      error stop 'the sums of squares differ from sum'
    print '(a, f0.6)', 'sum of squares of the first layer: ', sums(1)
  end subroutine

  subroutine check(status)
    integer(c_int), intent(in) :: status

    if (status == SAMEFOLD_OK) return
    write (error_unit, '(a)') samefold_error_message()
    error stop 1
  end subroutine

end program
