// Prints the properties of the AMD card that HIP would use, one to a line, or nothing if there is
// no card. This is a separate program, built with the installed headers, because the layout of
// hipDeviceProp_t changes from one ROCm to the next.
#include <hip/hip_runtime_api.h>

#include <cstdio>

int main() {
  hipDeviceProp_t card;
  if (hipGetDeviceProperties(&card, 0) != hipSuccess) return 0;
  std::printf("name=%s\narchitecture=%s\nlanes=%d\nplace=%04x:%02x:%02x\n", card.name,
              card.gcnArchName, card.warpSize, card.pciDomainID, card.pciBusID, card.pciDeviceID);
}
