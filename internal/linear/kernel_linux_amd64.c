//go:build cgo

// The arithmetic. AVX2 multiplies unsigned bytes by signed ones, so each weight is stored with
// OFFSET added, and each 16-bit sum starts at -OFFSET times the inputs that will go into it. It may
// wrap on the way, but the bound on the weights makes it end at the true value.

#include <immintrin.h>
#include <stdlib.h>

#include "linear.h"

#define AVX2 __attribute__((target("avx2")))
#define INLINE AVX2 static inline __attribute__((always_inline))

enum {
	OFFSET = 64,
	PANEL = 16, // outputs at a time: two vectors, with four inputs' weights for each output
	GROUP = 16, // inputs between widenings
	TILE = 4,   // rows at a time
};

// A group is one row's rounded inputs, four to a word, and the two 16-bit sums to start from.
typedef struct {
	int32_t words[GROUP / 4], start;
} group;

AVX2 bool protege_pack(layer *l, const int8_t *weights) {
	if (!(l->weights = aligned_alloc(64, l->inputs * l->outputs)))
		return false;
	for (size_t i = 0; i < l->inputs; i += 4)
		for (size_t first = 0; first < l->outputs; first += PANEL) {
			const int8_t *restrict from = weights + i * l->outputs + first;
			uint8_t *restrict to = l->weights + first * l->inputs + i * PANEL;
#pragma GCC unroll 1
			for (int j = 0; j < PANEL; j++)
				for (int k = 0; k < 4; k++)
					to[4 * j + k] = from[k * l->outputs + j] + OFFSET;
		}
	return true;
}

INLINE float peak_of(const float *x, size_t n) {
	__m256 sign = _mm256_set1_ps(-0.f), low = _mm256_set1_ps(1e-20f), high = low;
	for (size_t i = 0; i < n; i += 16) {
		low = _mm256_max_ps(low, _mm256_andnot_ps(sign, _mm256_loadu_ps(x + i)));
		high = _mm256_max_ps(high, _mm256_andnot_ps(sign, _mm256_loadu_ps(x + i + 8)));
	}
	__m256 peaks = _mm256_max_ps(low, high);
	float peak = peaks[0];
	for (int i = 1; i < 8; i++)
		peak = peaks[i] > peak ? peaks[i] : peak;
	return peak;
}

// round_row fills every TILEth group with x·factor.
INLINE void round_row(group *to, const float *x, size_t n, float factor) {
	for (size_t i = 0; i < n; i += GROUP, to += TILE) {
		__m256i low = _mm256_cvtps_epi32(_mm256_loadu_ps(x + i) * factor), high = _mm256_cvtps_epi32(_mm256_loadu_ps(x + i + 8) * factor);
		__m256i shorts = _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), _MM_SHUFFLE(3, 1, 2, 0));
		__m128i bytes = _mm_packs_epi16(_mm256_castsi256_si128(shorts), _mm256_extracti128_si256(shorts, 1));
		__m128i sums = _mm_maddubs_epi16(_mm_set1_epi8(OFFSET), bytes);
		sums = _mm_add_epi16(sums, _mm_srli_si128(sums, 8));
		sums = _mm_add_epi16(sums, _mm_srli_si128(sums, 4));
		_mm_storeu_si128((__m128i *)to->words, bytes);
		to->start = _mm_cvtsi128_si32(_mm_sub_epi16(_mm_setzero_si128(), sums));
	}
}

// spread copies a word to every lane. The float form of the instruction needs no arithmetic unit.
INLINE __m256i spread(const int32_t *word) { return (__m256i)_mm256_broadcast_ss((const float *)word); }

// multiply_tile sets totals to the products of some rows with a panel. It also fetches a quarter
// of a panel's bytes from ahead, so that memory is read while the processor is busy.
INLINE void multiply_tile(__m256i totals[TILE][2], int rows, const group *x, const __m256i *w, size_t inputs, const uint8_t *ahead) {
	for (int r = 0; r < rows; r++)
		totals[r][0] = totals[r][1] = _mm256_setzero_si256();
	for (size_t i = 0; i < inputs; i += GROUP, x += TILE, ahead += GROUP * PANEL / 4) {
		__builtin_prefetch(ahead, 0, 2);
		__m256i sums[TILE][2];
		for (int r = 0; r < rows; r++)
			sums[r][0] = sums[r][1] = spread(&x[r].start);
#pragma GCC unroll 4
		for (int k = 0; k < GROUP / 4; k++, w += 2)
			for (int r = 0; r < rows; r++)
				for (int half = 0; half < 2; half++) {
					sums[r][half] = _mm256_add_epi16(sums[r][half], _mm256_maddubs_epi16(w[half], spread(&x[r].words[k])));
					__asm__("" : "+x"(sums[r][half])); // or the compiler reorders the sums, and runs out of registers
				}
		for (int r = 0; r < rows; r++)
			for (int half = 0; half < 2; half++)
				totals[r][half] = _mm256_add_epi32(totals[r][half], _mm256_madd_epi16(sums[r][half], _mm256_set1_epi16(1)));
	}
}

// multiply_panel writes one panel's outputs for all rows.
AVX2 static void multiply_panel(const layer *l, size_t first, const float *scales, const group *x, const float *peaks, size_t rows, float *y) {
	const uint8_t *panel = l->weights + first * l->inputs;
	for (size_t row = 0; row < rows; row += TILE, x += TILE * l->inputs / GROUP) {
		const uint8_t *ahead = panel + (4 + row / TILE % 4) * l->inputs * PANEL / 4;
#pragma GCC unroll 4
		for (size_t n = 1; n <= TILE; n++) { // a copy for each number of rows, with its sums in registers
			if (n != (rows - row < TILE ? rows - row : TILE))
				continue;
			__m256i totals[TILE][2];
			multiply_tile(totals, n, x, (const __m256i *)panel, l->inputs, ahead);
			for (size_t r = 0; r < n; r++)
				for (size_t half = 0, at = first; half < 2; half++, at += PANEL / 2)
					_mm256_storeu_ps(y + (row + r) * l->outputs + at, _mm256_cvtepi32_ps(totals[r][half]) * _mm256_loadu_ps(scales + at) * peaks[row + r]);
		}
	}
}

AVX2 bool protege_multiply(const layer *l, const float *scales, const float *x, size_t rows, float *y) {
	size_t groups = l->inputs / GROUP;
	float *peaks = malloc(rows * sizeof(float) + (rows + TILE) * groups * sizeof(group));
	if (!peaks)
		return false;
	group *rounded = (group *)(peaks + rows); // [tiles, groups, TILE]
	for (size_t row = 0; row < rows; row++, x += l->inputs) {
		peaks[row] = peak_of(x, l->inputs);
		round_row(rounded + row / TILE * TILE * groups + row % TILE, x, l->inputs, 127 / peaks[row]);
	}
	for (size_t first = 0; first < l->outputs; first += PANEL)
		multiply_panel(l, first, scales, rounded, peaks, rows, y);
	free(peaks);
	return true;
}
