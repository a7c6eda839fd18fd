# Samefold from Julia, through ccall: argmin along one dimension and two, and complex column sums.
#
#     julia example.jl

const libsamefold = "libsamefold.so.0"

# From samefold.h.
const SUM, ARGMIN = 1, 8
const COLUMN_MAJOR = 1
const TYPES = Dict(Int64 => 5, Float32 => 12, Float64 => 13, ComplexF32 => 14, ComplexF64 => 15)

Base.@kwdef struct SamefoldArray
    struct_size::UInt32 = sizeof(SamefoldArray)
    type::Int32
    memory::Int32 = 0
    rank::Int32
    shape::Ptr{Int64}
    strides::Ptr{Int64}
    data::Ptr{Cvoid}
    offset::UInt64 = 0
    buffer_size::UInt64 = 0
    name::Ptr{Cchar} = C_NULL
end

Base.@kwdef struct SamefoldResult
    struct_size::UInt32 = sizeof(SamefoldResult)
    op::Int32
    axes::UInt32
    flags::UInt32 = 0
    ddof::Int32 = 0
    value_type::Int32 = 0
    value::Ptr{Cchar} = C_NULL
    custom::Ptr{Cvoid} = C_NULL
    finish::Ptr{Cchar} = C_NULL
    output::Ptr{SamefoldArray}
end

Base.@kwdef struct SamefoldProblem
    struct_size::UInt32 = sizeof(SamefoldProblem)
    kind::Int32 = 0
    order::Int32 = COLUMN_MAJOR  # Julia's order. Zero would be C's.
    flags::UInt32 = 0
    input_count::UInt32
    table_count::UInt32 = 0
    scalar_count::UInt32 = 0
    result_count::UInt32
    inputs::Ptr{Ptr{SamefoldArray}}
    tables::Ptr{Ptr{SamefoldArray}} = C_NULL
    scalars::Ptr{Ptr{SamefoldArray}} = C_NULL
    results::Ptr{Ptr{SamefoldResult}}
    source::Ptr{Cchar} = C_NULL
    body::Ptr{Cchar} = C_NULL
    where::Ptr{Cchar} = C_NULL
    mask::Ptr{SamefoldArray} = C_NULL
    offsets::Ptr{SamefoldArray} = C_NULL
    keys::Ptr{SamefoldArray} = C_NULL
    grouping::Ptr{Cvoid} = C_NULL
    count::Ptr{SamefoldArray} = C_NULL
    shape::Ptr{Int64} = C_NULL
    rank::Int64 = 0
end

function check(status)
    status == 0 || error(unsafe_string(@ccall libsamefold.samefold_error_message()::Cstring))
end

"Calls `f` with a context on the device that SAMEFOLD_BACKEND chooses."
function with_context(f)
    context = Ref{Ptr{Cvoid}}()
    check(@ccall libsamefold.samefold_context_create(
        C_NULL::Ptr{Cvoid}, context::Ref{Ptr{Cvoid}})::Cint)
    try
        f(context[])
    finally
        @ccall libsamefold.samefold_context_destroy(context[]::Ptr{Cvoid})::Cvoid
    end
end

"Calls `f` with a pointer to a copy of `value`, which lives until `f` returns."
function with_pointer(f, value::T) where {T}
    box = Ref(value)
    GC.@preserve box f(Base.unsafe_convert(Ptr{T}, box))
end

"Calls `f` with a C list whose one entry points to `value`."
with_list(f, value) = with_pointer(entry -> with_pointer(f, entry), value)

"Calls `f` with a description of `x`, keeping alive all that the description points to."
function with_array(f, x::StridedArray{T}) where {T}
    shape, steps = collect(Int64, size(x)), collect(Int64, strides(x))
    GC.@preserve x shape steps f(SamefoldArray(
        type=TYPES[T], rank=ndims(x), shape=pointer(shape), strides=pointer(steps),
        data=pointer(x)))
end

"Folds one input into one output. samefold_reduce() would do so in row-major order."
function compute(context, op, input, axes, output)
    with_pointer(output) do output_pointer
        with_list(SamefoldResult(; op, axes, output=output_pointer)) do results
            with_list(input) do inputs
                problem = SamefoldProblem(; input_count=1, inputs, result_count=1, results)
                check(@ccall libsamefold.samefold_compute(
                    context::Ptr{Cvoid}, problem::Ref{SamefoldProblem}, C_NULL::Ptr{Cvoid})::Cint)
            end
        end
    end
end

"""
Reduces `x` along `dims` into a new array of `T`, in which those dimensions have length 1.
An index counts from 0 over those dimensions, with the first varying fastest.
"""
function fold(context, op, T, x; dims)
    result = Array{T}(undef, ntuple(d -> d in dims ? 1 : size(x, d), ndims(x)))
    axes = reduce(|, UInt32(1) << (d - 1) for d in dims)
    with_array(x) do input
        with_array(output -> compute(context, op, input, axes, output), result)
    end
    result
end

with_context() do context
    volume = rand(4, 4, 1000)
    lowest = fold(context, ARGMIN, Int64, volume; dims=3) .+ 1  # Samefold counts from 0.
    @assert lowest == getindex.(argmin(volume; dims=3), 3)
    println("argmin along dimension 3: ", lowest[:, :, 1])

    small = Int64[5 6 7; 1 8 9]
    linear = only(fold(context, ARGMIN, Int64, small; dims=(1, 2))) + 1
    @assert linear == 2 == argmin(vec(small))
    println("argmin over both dimensions: ", linear)

    matrix = rand(ComplexF64, 1003, 37)
    sums = fold(context, SUM, ComplexF64, matrix; dims=1)
    @assert isapprox(sums, sum(matrix; dims=1); rtol=1e-14)
    println("sum of column 1: ", sums[1])
end
