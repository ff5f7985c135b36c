// An older name of the header.
#pragma once

#include <cusparse.h>
