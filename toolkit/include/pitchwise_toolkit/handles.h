/* What the CUDA runtime and the driver share. */
#pragma once

#include <host_defines.h>
#include <stddef.h>
#include <stdint.h>

typedef struct CUstream_st *CUstream, *cudaStream_t;
typedef struct CUevent_st *CUevent, *cudaEvent_t;
typedef struct CUfunc_st *CUfunction, *cudaFunction_t;
typedef struct CUkern_st *CUkernel, *cudaKernel_t;
typedef struct CUgraph_st *CUgraph, *cudaGraph_t;
typedef struct CUgraphNode_st *CUgraphNode, *cudaGraphNode_t;
typedef struct CUgraphExec_st *CUgraphExec, *cudaGraphExec_t;
typedef struct CUuserObject_st *CUuserObject, *cudaUserObject_t;
typedef struct CUmemPoolHandle_st *CUmemoryPool, *cudaMemPool_t;

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid, cudaUUID_t;
