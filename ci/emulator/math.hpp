// The functions of C's math library that device functions call, each through `MATH_FUNCTION`.
#pragma once

#define MATH_1(name) MATH_FUNCTION(double, name, double) MATH_FUNCTION(float, name##f, float)
#define MATH_2(name)                                                                               \
    MATH_FUNCTION(double, name, double, double) MATH_FUNCTION(float, name##f, float, float)
#define MATH_3(name)                                                                               \
    MATH_FUNCTION(double, name, double, double, double)                                            \
    MATH_FUNCTION(float, name##f, float, float, float)

MATH_1(floor)
MATH_1(ceil)
MATH_1(round)
MATH_1(rint)
MATH_1(trunc)
MATH_1(sqrt)
MATH_1(cbrt)
MATH_1(exp)
MATH_1(exp2)
MATH_1(expm1)
MATH_1(log)
MATH_1(log1p)
MATH_1(log2)
MATH_1(log10)
MATH_1(sin)
MATH_1(cos)
MATH_1(tan)
MATH_1(asin)
MATH_1(acos)
MATH_1(atan)
MATH_1(sinh)
MATH_1(cosh)
MATH_1(tanh)
MATH_2(fmod)
MATH_2(pow)
MATH_2(hypot)
MATH_2(atan2)
MATH_3(fma)
