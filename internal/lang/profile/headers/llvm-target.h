// The classes that TableGen writes for a target. Only their bases are known without it.
#ifdef GET_INSTRINFO_HEADER
#undef GET_INSTRINFO_HEADER
namespace llvm { struct $targetGenInstrInfo : TargetInstrInfo { $targetGenInstrInfo(...); }; }
#endif
#ifdef GET_REGINFO_HEADER
#include "llvm/CodeGen/TargetRegisterInfo.h"
#undef GET_REGINFO_HEADER
namespace llvm { struct $targetGenRegisterInfo : TargetRegisterInfo { $targetGenRegisterInfo(...); }; }
#endif
#ifdef GET_SUBTARGETINFO_HEADER
#undef GET_SUBTARGETINFO_HEADER
namespace llvm { struct $targetGenSubtargetInfo : TargetSubtargetInfo { $targetGenSubtargetInfo(...); }; }
#endif
