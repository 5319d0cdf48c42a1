//go:build cgo

// The arithmetic of Kernel.Attend, in the vector types that GCC and Clang have for any processor.

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

// Vectors are 256 bits on x86-64, but not for Windows, where GCC does not align its stack for them.
// CGO_CFLAGS=-DNARROW tests the other form anywhere.
#if defined(__x86_64__) && !defined(_WIN32) && !defined(NARROW)
#define LANES 8
#else
#define LANES 4
#endif

enum { HEAD = 64, TILE = LANES, VECS = HEAD / LANES };

typedef float vec __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t mask __attribute__((vector_size(4 * LANES)));

// spread sign-extends halves. pairs adds neighbouring lanes, and totals returns each vector's sum.
#if LANES == 8
INLINE mask spread(const int16_t *h) { return (mask){h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7]}; }

INLINE vec pairs(vec a, vec b) {
	return (vec){a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]} + (vec){a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]};
}

INLINE vec totals(const vec v[TILE]) {
	vec a = pairs(pairs(v[0], v[1]), pairs(v[2], v[3])), b = pairs(pairs(v[4], v[5]), pairs(v[6], v[7]));
	return (vec){a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]} + (vec){a[4], a[5], a[6], a[7], b[4], b[5], b[6], b[7]};
}
#else
INLINE mask spread(const int16_t *h) { return (mask){h[0], h[1], h[2], h[3]}; }
INLINE vec pairs(vec a, vec b) { return (vec){a[0], a[2], b[0], b[2]} + (vec){a[1], a[3], b[1], b[3]}; }
INLINE vec totals(const vec v[TILE]) { return pairs(pairs(v[0], v[1]), pairs(v[2], v[3])); }
#endif

// A call's scores are [rows, heads, padded], and padded is tokens rounded up to whole tiles.
typedef struct {
	float *queries, *scores;
	const int32_t *slots;
	size_t rows, heads, tokens, padded;
} call;

// head_of finds one head of a token. The last token stands in for any past the end.
INLINE const int16_t *head_of(call c, const int16_t *cache, size_t token, size_t head) {
	return cache + (c.slots[token < c.tokens ? token : c.tokens - 1] * c.heads + head) * HEAD;
}

// load widens one head of a tile of tokens from float16, and starts fetching the next tile's.
INLINE void load(vec tile[TILE][VECS], call c, const int16_t *cache, size_t first, size_t head) {
	for (int t = 0; t < TILE; t++) {
		const int16_t *half = head_of(c, cache, first + t, head), *next = head_of(c, cache, first + TILE + t, head);
		__builtin_prefetch(next);
		__builtin_prefetch(next + HEAD / 2);
		// Move the sign, exponent and fraction into place, then correct the exponent's bias.
		for (int i = 0; i < VECS; i++)
			tile[t][i] = (vec)(spread(half + i * LANES) << 13 & ~0x70000000) * 0x1p112f;
	}
}

INLINE vec larger(vec a, vec b) {
	mask first = a > b;
	return (vec)((first & (mask)a) | (~first & (mask)b));
}

// exponential is e^x for x <= 0, as 2^n·e^r with a Taylor series for r. It stops falling at
// e^-60, which no sum here can feel, because numbers nearer to 0 are slow on some processors.
INLINE vec exponential(vec x) {
	const float rounder = 0x1.8p23f, ln2 = 0.69314718f;
	x = larger(x, (vec){0} - 60);
	vec shifted = x * (1 / ln2) + rounder; // its low bits are now n
	vec r = x - (shifted - rounder) * ln2;
	vec series = 1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
	return (vec)((mask)series + ((mask)shifted << 23));
}

// score sets the scores to q·Kᵀ.
INLINE void score(call c, const int16_t *keys) {
	vec tile[TILE][VECS];
	for (size_t first = 0; first < c.tokens; first += TILE)
		for (size_t head = 0; head < c.heads; head++) {
			load(tile, c, keys, first, head);
			for (size_t at = head; at < c.rows * c.heads; at += c.heads) {
				const vec *q = (vec *)(c.queries + at * HEAD);
				vec products[TILE] = {0};
				for (int i = 0; i < VECS; i++)
					for (int t = 0; t < TILE; t++)
						products[t] += q[i] * tile[t][i];
				*(vec *)(c.scores + at * c.padded + first) = totals(products);
			}
		}
}

// softmax turns one head's scores for one row into weights.
INLINE void softmax(call c, float *scores, const float *bias) {
	for (size_t t = 0; bias && t < c.tokens; t++)
		scores[t] += bias[t];
	for (size_t t = c.tokens; t < c.padded; t++)
		scores[t] = -1e30f;
	vec *v = (vec *)scores, peaks = v[0], sums = {0};
	size_t n = c.padded / LANES;
	for (size_t i = 1; i < n; i++)
		peaks = larger(peaks, v[i]);
	float peak = peaks[0], sum = 0;
	for (int i = 1; i < LANES; i++)
		peak = peaks[i] > peak ? peaks[i] : peak;
	for (size_t i = 0; i < n; i++)
		sums += v[i] = exponential(v[i] - peak);
	for (int i = 0; i < LANES; i++)
		sum += sums[i];
	for (size_t i = 0; i < n; i++)
		v[i] *= 1 / sum;
}

// average replaces the queries with weights·V.
INLINE void average(call c, const int16_t *values) {
	vec tile[TILE][VECS];
	memset(c.queries, 0, c.rows * c.heads * HEAD * sizeof(float));
	for (size_t first = 0; first < c.tokens; first += TILE)
		for (size_t head = 0; head < c.heads; head++) {
			load(tile, c, values, first, head);
			for (size_t at = head; at < c.rows * c.heads; at += c.heads) {
				const float *weights = c.scores + at * c.padded + first;
				vec *out = (vec *)(c.queries + at * HEAD), sums[VECS];
				for (int i = 0; i < VECS; i++)
					sums[i] = out[i];
				for (int t = 0; t < TILE; t++)
					for (int i = 0; i < VECS; i++)
						sums[i] += weights[t] * tile[t][i];
				for (int i = 0; i < VECS; i++)
					out[i] = sums[i];
			}
		}
}

INLINE void attend(call c, const int16_t *keys, const int16_t *values, const float *bias) {
	score(c, keys);
	for (size_t at = 0; at < c.rows * c.heads; at++)
		softmax(c, c.scores + at * c.padded, bias ? bias + at % c.heads * c.tokens : NULL);
	average(c, values);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static void attend_avx2(call c, const int16_t *keys, const int16_t *values, const float *bias) {
	attend(c, keys, values, bias);
}
#endif

void protege_attend(float *queries, int rows, int heads, const void *keys, const void *values,
                    const int32_t *slots, int tokens, const float *bias, float *scores) {
	call c = {queries, scores, slots, rows, heads, tokens, (tokens + TILE - 1) / TILE * TILE};
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
		attend_avx2(c, keys, values, bias);
		return;
	}
#endif
	attend(c, keys, values, bias);
}
