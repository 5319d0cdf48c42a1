//go:build cgo

package backend

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim(void) { malloc_trim(0); }
#else
static void trim(void) {}
#endif
*/
import "C"

// trimHeap gives freed native memory back to the system. glibc keeps it for
// the thread that allocated it, and each load may run on another thread, so a
// program that reopens a model would otherwise hold many copies' worth.
func trimHeap() { C.trim() }
