// Just enough of a CUDA runtime for a program to link and start. Its parameters do not matter.
extern "C" {
void* __cudaRegisterFatBinary() { return nullptr; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterFunction() {}
void __cudaRegisterVar() {}
int __cudaInitModule() { return 0; }
int __cudaGetKernel() { return 0; }
int __cudaPushCallConfiguration() { return 0; }
int __cudaPopCallConfiguration() { return 0; }
int __cudaLaunchKernel() { return 0; }
int cudaLaunchKernel() { return 0; }
const char* cudaGetErrorString() { return ""; }
}

[[gnu::weak]] int main() { return 0; }
