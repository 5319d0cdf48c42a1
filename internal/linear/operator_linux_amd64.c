//go:build cgo

// The kernel as ONNX Runtime's custom operator protege.Linear(x, weights, scales).

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "linear.h"
#include "runtime.h"

enum { X, WEIGHTS, SCALES, INPUTS, MAX_RANK = 4, PAGE = 4096 };

typedef struct {
	const Api *api;
	layer layer;
} kernel;

typedef struct {
	void *data;
	size_t rank;
	int64_t shape[MAX_RANK];
} tensor;

#define TRY(call) \
	do { \
		Status *status = (call); \
		if (status) \
			return status; \
	} while (0)

static Status *fail(const Api *api, const char *message) { return api->CreateStatus(FAIL, message); }

static Status *view(const Api *api, Value *value, tensor *t) {
	ShapeInfo *info;
	TRY(api->GetTensorMutableData(value, &t->data));
	TRY(api->GetTensorTypeAndShape(value, &info));
	Status *status = api->GetDimensionsCount(info, &t->rank);
	if (!status)
		status = t->rank < 1 || t->rank > MAX_RANK ? fail(api, "a tensor's rank is not 1 to 4") : api->GetDimensions(info, t->shape, t->rank);
	api->ReleaseTensorTypeAndShapeInfo(info);
	return status;
}

static Status *input(const Api *api, void *context, size_t index, tensor *t) {
	Value *value;
	TRY(api->KernelContext_GetInput(context, index, &value));
	return view(api, value, t);
}

static Status *create(const CustomOp *op, const Api *api, const void *info, void **result) {
	int constant;
	Value *value;
	tensor w = {0};
	TRY(api->KernelInfoGetConstantInput_tensor(info, WEIGHTS, &constant, &value));
	if (constant)
		TRY(view(api, value, &w));
	if (w.rank != 2 || w.shape[0] % 16 || w.shape[1] % 16)
		return fail(api, "the weights are not a constant matrix with sides that 16 divides");
	kernel *k = malloc(sizeof *k);
	if (k)
		*k = (kernel){api, {w.shape[0], w.shape[1], NULL}};
	if (!k || !protege_pack(&k->layer, w.data)) {
		free(k);
		return fail(api, "out of memory");
	}
	// The runtime keeps the file mapped, but only this node had a use for these pages.
	madvise(w.data, w.shape[0] * w.shape[1] / PAGE * PAGE, MADV_DONTNEED);
	*result = k;
	return NULL;
}

static Status *compute(void *state, void *context) {
	const kernel *k = state;
	tensor x, scales;
	TRY(input(k->api, context, X, &x));
	TRY(input(k->api, context, SCALES, &scales));
	if (x.shape[x.rank - 1] != (int64_t)k->layer.inputs || scales.shape[0] != (int64_t)k->layer.outputs)
		return fail(k->api, "the input or the scales do not fit the weights");
	size_t rows = 1;
	for (size_t i = 0; i < x.rank - 1; i++)
		rows *= x.shape[i];
	x.shape[x.rank - 1] = k->layer.outputs;
	Value *output;
	void *y;
	TRY(k->api->KernelContext_GetOutput(context, 0, x.shape, x.rank, &output));
	TRY(k->api->GetTensorMutableData(output, &y));
	return protege_multiply(&k->layer, scales.data, x.data, rows, y) ? NULL : fail(k->api, "out of memory");
}

static void destroy(void *state) {
	if (state)
		free(((kernel *)state)->layer.weights);
	free(state);
}

static const char *name(const CustomOp *op) { return "Linear"; }
static const char *provider(const CustomOp *op) { return "CPUExecutionProvider"; }
static size_t inputs(const CustomOp *op) { return INPUTS; }
static size_t outputs(const CustomOp *op) { return 1; }
static int type(const CustomOp *op, size_t index) { return index == WEIGHTS ? INT8 : FLOAT; }
static int by_default(const CustomOp *op, size_t index) { return 0; } // required, and in ordinary memory

static const CustomOp linear = {
	.version = API_VERSION, .GetName = name, .GetExecutionProviderType = provider,
	.GetInputTypeCount = inputs, .GetInputType = type, .GetInputCharacteristic = by_default, .GetInputMemoryType = by_default,
	.GetOutputTypeCount = outputs, .GetOutputType = type, .GetOutputCharacteristic = by_default,
	.CreateKernelV2 = create, .KernelComputeV2 = compute, .KernelDestroy = destroy,
};

// loaded_api finds the library that the binding has loaded, by the name that it gives itself.
static const Api *loaded_api(void) {
	void *library = dlopen("libonnxruntime.so.1", RTLD_LAZY | RTLD_NOLOAD);
	if (!library)
		return NULL;
	const ApiBase *(*base)(void) = dlsym(library, "OrtGetApiBase");
	dlclose(library);
	return base ? base()->GetApi(API_VERSION) : NULL;
}

static Status *add(const Api *api, void *session_options, void **domain) {
	TRY(api->CreateCustomOpDomain("protege", domain));
	TRY(api->CustomOpDomain_Add(*domain, &linear));
	return api->AddCustomOpDomain(session_options, *domain);
}

// A failure is no error, since graphs give the same results without the kernel.
registration protege_register(void *session_options) {
	const Api *api = loaded_api();
	registration r = {api, NULL};
	if (api)
		api->ReleaseStatus(add(api, session_options, &r.domain));
	return r;
}

void protege_release(registration r) {
	if (r.domain)
		((const Api *)r.api)->ReleaseCustomOpDomain(r.domain);
}
