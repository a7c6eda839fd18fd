# Samefold from Julia, through ccall: argmin along a dimension, and complex column sums.
#
#     julia example.jl

const libsamefold = "libsamefold.so.0"

# From samefold.h.
const SUM, ARGMIN = 1, 8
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

"Calls `f` with a description of `x`, keeping alive all that the description points to."
function with_array(f, x::StridedArray{T}) where {T}
    shape, steps = collect(Int64, size(x)), collect(Int64, strides(x))
    GC.@preserve x shape steps f(SamefoldArray(
        type=TYPES[T], rank=ndims(x), shape=pointer(shape), strides=pointer(steps),
        data=pointer(x)))
end

"Reduces `x` along `dims` into a new array of `T`, in which those dimensions have length 1."
function fold(context, op, T, x; dims)
    result = Array{T}(undef, ntuple(d -> d in dims ? 1 : size(x, d), ndims(x)))
    axes = reduce(|, UInt32(1) << (d - 1) for d in dims)
    with_array(x) do input
        with_array(result) do output
            check(@ccall libsamefold.samefold_reduce(
                context::Ptr{Cvoid}, op::Cint, input::Ref{SamefoldArray}, axes::UInt32,
                output::Ref{SamefoldArray})::Cint)
        end
    end
    result
end

with_context() do context
    volume = rand(4, 4, 1000)
    lowest = fold(context, ARGMIN, Int64, volume; dims=3) .+ 1  # Samefold counts from 0.
    @assert lowest == getindex.(argmin(volume; dims=3), 3)
    println("argmin along dimension 3: ", lowest[:, :, 1])

    matrix = rand(ComplexF64, 1003, 37)
    sums = fold(context, SUM, ComplexF64, matrix; dims=1)
    @assert isapprox(sums, sum(matrix; dims=1); rtol=1e-14)
    println("sum of column 1: ", sums[1])
end
