// The ASCENDC_TPL_* macros, with which both sides declare the parameters of a template kernel.
#pragma once

#include "graph/c_types.h"
#include "tilewright_entry/template_keys.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE ::tilewright::keys::kRanges
#define ASCENDC_TPL_UI_LIST ::tilewright::keys::kList
#define ASCENDC_TPL_UI_MIX ::tilewright::keys::kRangesThenList
#define ASCENDC_TPL_INPUT(index) (::tilewright::keys::kInput + (index))
#define ASCENDC_TPL_OUTPUT(index) (::tilewright::keys::kOutput + (index))

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define TILEWRIGHT_VALUES(kind, name, bits, ...) \
  ::tilewright::keys::Values(::tilewright::keys::Kind::kind, name, bits, {__VA_ARGS__})

#define ASCENDC_TPL_UINT_DECL(name, bits, ...) TILEWRIGHT_VALUES(Unsigned, #name, bits, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) TILEWRIGHT_VALUES(Type, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) TILEWRIGHT_VALUES(Format, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) TILEWRIGHT_VALUES(Plain, #name, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) TILEWRIGHT_VALUES(Plain, #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL

#define ASCENDC_TPL_UINT_SEL(name, ...) TILEWRIGHT_VALUES(Unsigned, #name, 0, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ::tilewright::keys::Values()
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ::tilewright::keys::Values()
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) TILEWRIGHT_VALUES(Setting, #__VA_ARGS__, 0, )

#define ASCENDC_TPL_ARGS_DECL(op, ...) \
  static constexpr ::tilewright::keys::Parameters kTilewrightDeclared = {__VA_ARGS__};
#define ASCENDC_TPL_ARGS_SEL(...) ::tilewright::keys::Parameters({__VA_ARGS__})
#define ASCENDC_TPL_SEL(...) \
  static constexpr ::tilewright::keys::Parameters kTilewrightSelected[] = {__VA_ARGS__};

#define GET_TPL_TILING_KEY(...) ::tilewright::keys::key_of(kTilewrightDeclared, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
