// Package linear is a faster kernel for [onnx.Graph.Linear], on processors that have AVX2 and no
// instruction for 8-bit inner products.
//
// There, ONNX Runtime widens every pair of products to 32 bits, which takes as long as the products
// do. Our weights are bounded so that eight products fit in 16 bits, and this kernel widens a
// quarter as often. It also does the rounding before the product and the scaling after it in the
// same pass. Its results are those of the standard operators, bit for bit, and a graph runs on
// those wherever the kernel is not registered.
package linear
