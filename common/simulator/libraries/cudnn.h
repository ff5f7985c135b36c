// cuDNN's types. See README.md.
#pragma once

using cudnnHandle_t = struct cudnnContext*;
using cudnnTensorDescriptor_t = struct cudnnTensorStruct*;
enum cudnnStatus_t { CUDNN_STATUS_SUCCESS };
