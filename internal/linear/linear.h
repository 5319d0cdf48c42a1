#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A layer has its weights in the order in which the kernel reads them.
typedef struct {
	size_t inputs, outputs; // multiples of 16
	uint8_t *weights;
} layer;

// Both return false if there is no memory.
bool protege_pack(layer *l, const int8_t *weights);
bool protege_multiply(const layer *l, const float *scales, const float *x, size_t rows, float *y);

typedef struct {
	const void *api;
	void *domain;
} registration;

registration protege_register(void *session_options);
void protege_release(registration r);
