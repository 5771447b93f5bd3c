#ifndef TEXREF_CUH
#define TEXREF_CUH
#include "parts/vocabulary.cuh"
#include "parts/halves.cuh"
#include "parts/arithmetic.cuh"
#include "parts/indices.cuh"
#include "parts/object.cuh"
#include "parts/filters.cuh"
#include "parts/sampler.cuh"
#include "parts/accessor.cuh"
#include "parts/reference.cuh"
#include "parts/parameters.cuh"
#include "parts/video.cuh"
#endif
