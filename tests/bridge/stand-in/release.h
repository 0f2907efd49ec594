// Which release of CANN the stand-in imitates. The test rig defines STAND_IN_RELEASE as 850
// (8.5.0), 851 (later patches of 8.5), 900, 910 or 999 (master).
#pragma once

#define STAND_IN_HAS_LEVEL (STAND_IN_RELEASE >= 851)
#define STAND_IN_HAS_NPU_ARCH (STAND_IN_RELEASE >= 851)
#define STAND_IN_HAS_SIMT (STAND_IN_RELEASE >= 900)
#define STAND_IN_HAS_IS_EXIST (STAND_IN_RELEASE >= 910)
#define STAND_IN_RESERVES_KIRIN_UB (STAND_IN_RELEASE < 900)
