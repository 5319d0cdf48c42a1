// What a custom operator needs of ONNX Runtime's C API. Its tables only ever grow at the end, and a
// test checks each place here against onnxruntime_c_api.h, which the binding holds but cannot share.

#include <stddef.h>
#include <stdint.h>

enum { API_VERSION = 16, FAIL = 1, FLOAT = 1, INT8 = 3 };

typedef struct Status Status; // NULL is success
typedef struct Value Value;
typedef struct ShapeInfo ShapeInfo;
typedef struct CustomOp CustomOp;

#define AT(index, result, name, ...) \
	struct { \
		void *before_##name[index]; \
		result (*name)(__VA_ARGS__); \
	}

typedef union {
	AT(0, Status *, CreateStatus, int code, const char *message);
	AT(26, Status *, CreateCustomOpDomain, const char *name, void **domain);
	AT(27, Status *, CustomOpDomain_Add, void *domain, const CustomOp *);
	AT(28, Status *, AddCustomOpDomain, void *session_options, void *domain);
	AT(51, Status *, GetTensorMutableData, Value *, void **data);
	AT(61, Status *, GetDimensionsCount, const ShapeInfo *, size_t *rank);
	AT(62, Status *, GetDimensions, const ShapeInfo *, int64_t *shape, size_t rank);
	AT(65, Status *, GetTensorTypeAndShape, const Value *, ShapeInfo **);
	AT(90, Status *, KernelContext_GetInput, const void *context, size_t index, Value **);
	AT(91, Status *, KernelContext_GetOutput, void *context, size_t index, const int64_t *shape, size_t rank, Value **);
	AT(93, void, ReleaseStatus, Status *);
	AT(99, void, ReleaseTensorTypeAndShapeInfo, ShapeInfo *);
	AT(101, void, ReleaseCustomOpDomain, void *domain);
	AT(249, Status *, KernelInfoGetConstantInput_tensor, const void *info, size_t index, int *constant, Value **);
} Api;

typedef struct {
	const Api *(*GetApi)(uint32_t version);
} ApiBase;

struct CustomOp {
	uint32_t version;
	void *CreateKernel;
	const char *(*GetName)(const CustomOp *);
	const char *(*GetExecutionProviderType)(const CustomOp *);
	int (*GetInputType)(const CustomOp *, size_t index);
	size_t (*GetInputTypeCount)(const CustomOp *);
	int (*GetOutputType)(const CustomOp *, size_t index);
	size_t (*GetOutputTypeCount)(const CustomOp *);
	void *KernelCompute;
	void (*KernelDestroy)(void *kernel);
	int (*GetInputCharacteristic)(const CustomOp *, size_t index);
	int (*GetOutputCharacteristic)(const CustomOp *, size_t index);
	int (*GetInputMemoryType)(const CustomOp *, size_t index);
	void *for_variadic_operators[4];
	Status *(*CreateKernelV2)(const CustomOp *, const Api *, const void *info, void **kernel);
	Status *(*KernelComputeV2)(void *kernel, void *context);
};
