#include "spirv/operands.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

// A pattern has a Role for each operand, or one of these:
//   s  a string          m  memory operands      |  the rest is optional
//   *  the last, again   i  image operands       b  a constant before SPIR-V 1.5, then a value
//                        t  tensor operands
typedef struct {
    uint32_t first, last;
    const char *pattern;
} OperandPattern;

#define ONE(opcode, pattern) \
    { opcode, opcode, pattern }

// By opcode. Instructions that only OpenCL has are left out. Numbers stand for those that old headers lack.
static const OperandPattern shapes[] = {
    ONE(SpvOpNop, ""),
    ONE(SpvOpUndef, "Tr"),
    ONE(SpvOpSourceContinued, "s"),
    ONE(SpvOpSource, "ll|os"),
    ONE(SpvOpSourceExtension, "s"),
    ONE(SpvOpName, "ns"),
    ONE(SpvOpMemberName, "nls"),
    ONE(SpvOpString, "rs"),
    ONE(SpvOpLine, "oll"),
    ONE(SpvOpExtension, "s"),
    ONE(SpvOpExtInstImport, "rs"),
    ONE(SpvOpExtInst, "Trol|v*"),
    ONE(SpvOpMemoryModel, "ll"),
    ONE(SpvOpEntryPoint, "los|n*"),
    ONE(SpvOpExecutionMode, "ol|l*"),
    ONE(SpvOpCapability, "l"),
    {SpvOpTypeVoid, SpvOpTypeBool, "r"},
    ONE(SpvOpTypeInt, "rll"),
    ONE(SpvOpTypeFloat, "rl|l"),
    {SpvOpTypeVector, SpvOpTypeMatrix, "rol"},
    ONE(SpvOpTypeImage, "ro|l*"),
    ONE(SpvOpTypeSampler, "r"),
    ONE(SpvOpTypeSampledImage, "ro"),
    ONE(SpvOpTypeArray, "roc"),
    ONE(SpvOpTypeRuntimeArray, "ro"),
    ONE(SpvOpTypeStruct, "r|o*"),
    ONE(SpvOpTypePointer, "rlo"),
    ONE(SpvOpTypeFunction, "ro|o*"),
    ONE(SpvOpTypeForwardPointer, "ol"),
    {SpvOpConstantTrue, SpvOpConstantFalse, "Tr"},
    ONE(SpvOpConstant, "Trl|l"),
    ONE(SpvOpConstantComposite, "Tr|v*"),
    ONE(SpvOpConstantNull, "Tr"),
    {SpvOpSpecConstantTrue, SpvOpSpecConstantFalse, "Tr"},
    ONE(SpvOpSpecConstant, "Trl|l"),
    ONE(SpvOpSpecConstantComposite, "Tr|v*"),
    ONE(SpvOpSpecConstantOp, "Trl"),
    ONE(SpvOpFunction, "Trlo"),
    ONE(SpvOpFunctionParameter, "Tr"),
    ONE(SpvOpFunctionEnd, ""),
    ONE(SpvOpFunctionCall, "Tro|v*"),
    ONE(SpvOpVariable, "Trl|c"),
    ONE(SpvOpImageTexelPointer, "Trvvv"),
    ONE(SpvOpLoad, "Trv|m"),
    ONE(SpvOpStore, "vv|m"),
    ONE(SpvOpCopyMemory, "vv|mm"),
    {SpvOpAccessChain, SpvOpPtrAccessChain, "Trv|v*"},
    ONE(SpvOpArrayLength, "Trvl"),
    ONE(SpvOpDecorate, "nl|l*"),
    ONE(SpvOpMemberDecorate, "nll|l*"),
    ONE(SpvOpDecorationGroup, "r"),
    {SpvOpGroupDecorate, SpvOpGroupMemberDecorate, "o|d*"},
    {SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic, "Trvv|v"},
    ONE(SpvOpVectorShuffle, "Trvv|l*"),
    ONE(SpvOpCompositeConstruct, "Tr|v*"),
    ONE(SpvOpCompositeExtract, "Trv|l*"),
    ONE(SpvOpCompositeInsert, "Trvv|l*"),
    {SpvOpCopyObject, SpvOpTranspose, "Trv"},
    {SpvOpSampledImage, SpvOpImageSampleExplicitLod, "Trvv|i"},
    {SpvOpImageSampleDrefImplicitLod, SpvOpImageSampleDrefExplicitLod, "Trvvv|i"},
    {SpvOpImageSampleProjImplicitLod, SpvOpImageSampleProjExplicitLod, "Trvv|i"},
    {SpvOpImageSampleProjDrefImplicitLod, SpvOpImageSampleProjDrefExplicitLod, "Trvvv|i"},
    ONE(SpvOpImageFetch, "Trvv|i"),
    ONE(SpvOpImageGather, "Trvvc|i"),
    ONE(SpvOpImageDrefGather, "Trvvv|i"),
    ONE(SpvOpImageRead, "Trvv|i"),
    ONE(SpvOpImageWrite, "vvv|i"),
    {SpvOpImage, SpvOpImageQuerySamples, "Trv|v"},
    {SpvOpConvertFToU, SpvOpConvertUToPtr, "Trv"},
    ONE(SpvOpBitcast, "Trv"),
    {SpvOpSNegate, SpvOpFNegate, "Trv"},
    {SpvOpIAdd, SpvOpSMulExtended, "Trvv"},
    {SpvOpAny, SpvOpFUnordGreaterThanEqual, "Trv|v*"},
    {SpvOpShiftRightLogical, SpvOpBitCount, "Trv|v*"},
    {SpvOpDPdx, SpvOpFwidthCoarse, "Trv"},
    {SpvOpEmitVertex, SpvOpEndStreamPrimitive, "|c"},
    ONE(SpvOpControlBarrier, "SSM"),
    ONE(SpvOpMemoryBarrier, "SM"),
    ONE(SpvOpAtomicLoad, "TrvSM"),
    ONE(SpvOpAtomicStore, "vSMv"),
    ONE(SpvOpAtomicExchange, "TrvSMv"),
    ONE(SpvOpAtomicCompareExchange, "TrvSMMvv"),
    {SpvOpAtomicIIncrement, SpvOpAtomicXor, "TrvSM|v"},
    ONE(SpvOpPhi, "Tr|v*"),
    ONE(SpvOpLoopMerge, "ool|l*"),
    ONE(SpvOpSelectionMerge, "ol"),
    ONE(SpvOpLabel, "r"),
    ONE(SpvOpBranch, "o"),
    ONE(SpvOpBranchConditional, "voo|l*"),
    ONE(SpvOpSwitch, "vo|l*"),
    {SpvOpKill, SpvOpReturn, ""},
    ONE(SpvOpReturnValue, "v"),
    ONE(SpvOpUnreachable, ""),
    {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseSampleExplicitLod, "Trvv|i"},
    {SpvOpImageSparseSampleDrefImplicitLod, SpvOpImageSparseSampleDrefExplicitLod, "Trvvv|i"},
    ONE(SpvOpImageSparseFetch, "Trvv|i"),
    ONE(SpvOpImageSparseGather, "Trvvc|i"),
    ONE(SpvOpImageSparseDrefGather, "Trvvv|i"),
    ONE(SpvOpImageSparseTexelsResident, "Trv"),
    ONE(SpvOpNoLine, ""),
    ONE(SpvOpImageSparseRead, "Trvv|i"),
    ONE(SpvOpModuleProcessed, "s"),
    ONE(SpvOpExecutionModeId, "ol|c*"),
    ONE(SpvOpDecorateId, "nl|c*"),
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformAllEqual, "TrS|v"},
    ONE(SpvOpGroupNonUniformBroadcast, "TrSvb"),
    {SpvOpGroupNonUniformBroadcastFirst, SpvOpGroupNonUniformBallotBitExtract, "TrSv|v"},
    ONE(SpvOpGroupNonUniformBallotBitCount, "TrSlv"),
    {SpvOpGroupNonUniformBallotFindLSB, SpvOpGroupNonUniformShuffleDown, "TrSv|v"},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, "TrSlv|c"},
    ONE(SpvOpGroupNonUniformQuadBroadcast, "TrSvb"),
    ONE(SpvOpGroupNonUniformQuadSwap, "TrSvc"),
    {SpvOpCopyLogical, SpvOpPtrDiff, "Trv|v"},
    ONE(SpvOpTerminateInvocation, ""),
    ONE(OP_TYPE_UNTYPED_POINTER, "rl"),
    ONE(OP_UNTYPED_VARIABLE, "Trl|oc"),
    {4419, 4420, "Trov|v*"}, // untyped access chains
    {SpvOpSubgroupBallotKHR, SpvOpSubgroupFirstInvocationKHR, "Trv"},
    {4423, 4424, "Trovv|v*"}, // and those with an element
    ONE(4425, "Trovl"),       // OpUntypedArrayLengthKHR
    ONE(OP_FMA, "Trvvv"),
    {SpvOpSubgroupAllKHR, SpvOpSubgroupAllEqualKHR, "Trv"},
    ONE(SpvOpGroupNonUniformRotateKHR, "TrSvv|c"),
    ONE(SpvOpSubgroupReadInvocationKHR, "Trvv"),
    ONE(OP_EXT_INST_WITH_FORWARD_REFS, "Trol|v*"),
    {SpvOpTraceRayKHR, SpvOpExecuteCallableKHR, "vv|v*"},
    {SpvOpSDot, SpvOpSUDot, "Trvv|l"},
    {SpvOpSDotAccSat, SpvOpSUDotAccSat, "Trvvv|l"},
    ONE(OP_TYPE_COOPERATIVE_MATRIX, "roSccc"),
    ONE(OP_COOPERATIVE_MATRIX_LOAD, "Trvc|vm"),
    ONE(OP_COOPERATIVE_MATRIX_STORE, "vvc|vm"),
    ONE(OP_COOPERATIVE_MATRIX_MUL_ADD, "Trvvv|l"),
    ONE(OP_COOPERATIVE_MATRIX_LENGTH, "Tro"),
    {OP_CONSTANT_REPLICATE, OP_SPEC_CONSTANT_REPLICATE, "Trc"},
    ONE(4463, "Trv"), // OpCompositeConstructReplicateEXT
    ONE(SpvOpTypeRayQueryKHR, "r"),
    ONE(SpvOpRayQueryInitializeKHR, "v|v*"),
    ONE(SpvOpReadClockKHR, "TrS"),
    {5110, 5111, "Trv"}, // quad votes
    ONE(OP_TYPE_VECTOR_ID, "roc"),
    ONE(OP_COOPERATIVE_VECTOR_MATRIX_MUL, "Trvcvvccccc|vl"),
    ONE(5290, "vvvvcc|v"), // OpCooperativeVectorOuterProductAccumulateNV
    ONE(5291, "vvv"),      // OpCooperativeVectorReduceSumAccumulateNV
    ONE(OP_COOPERATIVE_VECTOR_MATRIX_MUL_ADD, "Trvcvvcvvccccc|vl"),
    ONE(5293, "Trv"), // OpCooperativeMatrixConvertNV
    ONE(SpvOpGroupNonUniformPartitionNV, "Trv"),
    ONE(OP_COOPERATIVE_VECTOR_LOAD, "Trvv|m"),
    ONE(OP_COOPERATIVE_VECTOR_STORE, "vvv|m"),
    ONE(SpvOpTypeAccelerationStructureKHR, "r"),
    ONE(SpvOpTypeCooperativeMatrixNV, "roScc"),
    ONE(SpvOpCooperativeMatrixLoadNV, "Trvvc|m"),
    ONE(SpvOpCooperativeMatrixStoreNV, "vvvc|m"),
    ONE(SpvOpCooperativeMatrixMulAddNV, "Trvvv"),
    ONE(SpvOpCooperativeMatrixLengthNV, "Tro"),
    ONE(5366, "Trvlo"), // OpCooperativeMatrixReduceNV
    ONE(OP_COOPERATIVE_MATRIX_LOAD_TENSOR, "Trvvv|mt"),
    ONE(OP_COOPERATIVE_MATRIX_STORE_TENSOR, "vvv|mt"),
    ONE(5369, "Trvo|v*"), // OpCooperativeMatrixPerElementOpNV
    {OP_TYPE_TENSOR_LAYOUT, OP_TYPE_TENSOR_VIEW, "rcc|c*"},
    {5372, 5379, "Tr|v*"}, // they make and change tensor layouts and views
    ONE(5382, "Trvvvvv"),  // OpTensorViewSetClipNV
    ONE(5384, "Trv|v*"),   // OpTensorLayoutSetBlockSizeNV
    ONE(5390, "Trv"),      // OpCooperativeMatrixTransposeNV
    ONE(5398, "Trvcvv|l"), // OpRawAccessChainNV
    {SpvOpUCountLeadingZerosINTEL, SpvOpUMul32x16INTEL, "Trv|v"},
    {SpvOpAtomicFMinEXT, SpvOpAtomicFMaxEXT, "TrvSMv"},
    ONE(SpvOpAssumeTrueKHR, "v"),
    ONE(SpvOpExpectKHR, "Trvc"),
    ONE(SpvOpDecorateString, "nls|l*"),
    ONE(SpvOpMemberDecorateString, "nlls|l*"),
    ONE(SpvOpAtomicFAddEXT, "TrvSMv"),
    {6916, 6918, "Trvvv"}, // dot products of mixed floats
};

// The operands that follow a mask, for each of its bits from the lowest.
static const char *const memory_operands[] = {"", "l", "", "S", "S", ""};
static const char *const tensor_operands[] = {"v", "o", "o"};
static const char *const image_operands[] = {"v", "v", "vv", "c", "v", "c", "v", "v", "S",
                                             "S", "",  "",   "",  "",  "",  "",  "v"};

typedef struct {
    const uint32_t *words;
    char *roles;
    uint32_t count, next;
    uint32_t version;
} Walk;

static int compare_to_shape(const void *key, const void *item) {
    uint32_t opcode = *(const uint32_t *)key;
    const OperandPattern *shape = item;
    return (opcode > shape->last) - (opcode < shape->first);
}

static const char *pattern_of(uint32_t opcode) {
    const OperandPattern *shape =
        bsearch(&opcode, shapes, COUNT_OF(shapes), sizeof *shapes, compare_to_shape);
    return shape ? shape->pattern : NULL;
}

bool opcode_is_known(uint32_t opcode) {
    return pattern_of(opcode) != NULL;
}

static bool take_string(Walk *walk) {
    while (walk->next < walk->count) {
        walk->roles[walk->next] = ROLE_LITERAL;
        if (memchr(&walk->words[walk->next++], 0, sizeof(uint32_t))) {
            return true;
        }
    }
    return false;
}

static bool take_pattern(Walk *walk, const char *pattern);

static bool take_mask(Walk *walk, const char *const *operands, size_t known_bits) {
    uint32_t mask = walk->words[walk->next];
    walk->roles[walk->next++] = ROLE_LITERAL;
    for (size_t bit = 0; bit < known_bits; bit++) {
        if (mask >> bit & 1 && !take_pattern(walk, operands[bit])) {
            return false;
        }
    }
    if (mask >> known_bits) {
        walk->next = walk->count; // the rest stays unknown
    }
    return true;
}

static bool take_operand(Walk *walk, char kind) {
    switch (kind) {
    case 's':
        return take_string(walk);
    case 'm':
        return take_mask(walk, memory_operands, COUNT_OF(memory_operands));
    case 'i':
        return take_mask(walk, image_operands, COUNT_OF(image_operands));
    case 't':
        return take_mask(walk, tensor_operands, COUNT_OF(tensor_operands));
    case 'b':
        return take_operand(walk, walk->version < 0x10500 ? ROLE_CONSTANT : ROLE_VALUE);
    default:
        walk->roles[walk->next++] = kind;
        return true;
    }
}

static bool take_pattern(Walk *walk, const char *pattern) {
    bool optional = false;
    while (*pattern) {
        if (*pattern == '|') {
            optional = true;
        } else if (walk->next == walk->count) {
            return optional;
        } else if (!take_operand(walk, *pattern)) {
            return false;
        }
        pattern += pattern[1] != '*';
    }
    return true;
}

// The specification's list for OpSpecConstantOp, by range; the validator knows the gaps.
static bool may_be_specialized(uint32_t opcode) {
    return (opcode >= SpvOpVectorShuffle && opcode <= SpvOpCompositeInsert) ||
           (opcode >= SpvOpConvertFToU && opcode <= SpvOpNot) || opcode == OP_COOPERATIVE_MATRIX_LENGTH ||
           opcode == SpvOpCooperativeMatrixLengthNV;
}

bool operand_roles(const uint32_t *words, uint32_t spirv_version, char *roles) {
    Walk walk = {words, roles, words[0] >> SpvWordCountShift, 1, spirv_version};
    uint32_t opcode = words[0] & SpvOpCodeMask;
    memset(roles, ROLE_UNKNOWN, walk.count);
    roles[0] = ROLE_LITERAL;
    const char *pattern = pattern_of(opcode);
    if (pattern && !take_pattern(&walk, pattern)) {
        return false;
    }
    if (opcode != SpvOpSpecConstantOp || !may_be_specialized(words[3])) {
        return true;
    }
    pattern = pattern_of(words[3]);
    return !pattern || take_pattern(&walk, pattern + strlen("Tr"));
}
