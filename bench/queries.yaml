# What the benchmark asks, in each program's own syntax.
# ripgrep is left out where one run of it cannot ask the same. Definitions are not compared by count,
# because ctags and Tine's scanners disagree on what one is.
- {kind: rare, tine: 'SDTCisSameAs', zoekt: 'content:SDTCisSameAs', ripgrep: [-F, SDTCisSameAs]}
- {kind: rare, tine: 'getSplatValue', zoekt: 'content:getSplatValue', ripgrep: [-F, getSplatValue]}
- {kind: rare, tine: 'isKnownNeverNaN', zoekt: 'content:isKnownNeverNaN', ripgrep: [-F, isKnownNeverNaN]}
- {kind: rare, tine: 'VPERMILPSZrik', zoekt: 'content:VPERMILPSZrik', ripgrep: [-F, VPERMILPSZrik]}
- {kind: rare, tine: 'err_typecheck_invalid_operands', zoekt: 'content:err_typecheck_invalid_operands', ripgrep: [-iF, err_typecheck_invalid_operands]}

- {kind: common, tine: 'SmallVector', zoekt: 'content:SmallVector', ripgrep: [-F, SmallVector]}
- {kind: common, tine: 'llvm_unreachable', zoekt: 'content:llvm_unreachable', ripgrep: [-iF, llvm_unreachable]}
- {kind: common, tine: 'getOperand', zoekt: 'content:getOperand', ripgrep: [-F, getOperand]}
- {kind: common, tine: 'MachineInstr', zoekt: 'content:MachineInstr', ripgrep: [-F, MachineInstr]}

- {kind: qualified, tine: 'MVT::v32i1', zoekt: 'content:MVT::v32i1', ripgrep: [-F, 'MVT::v32i1']}
- {kind: qualified, tine: 'ISD::FMINNUM', zoekt: 'content:ISD::FMINNUM', ripgrep: [-F, 'ISD::FMINNUM']}
- {kind: qualified, tine: 'std::unique_ptr', zoekt: 'content:std::unique_ptr', ripgrep: [-iF, 'std::unique_ptr']}

- {kind: punctuation, tine: 'isa<PHINode>', zoekt: 'content:isa<PHINode>', ripgrep: [-F, 'isa<PHINode>']}
- {kind: punctuation, tine: '->getType()', zoekt: 'content:->getType\(\)', ripgrep: [-Fe, '->getType()']}
- {kind: punctuation, tine: '"1ULL << 63"', zoekt: 'content:"1ULL << 63"', ripgrep: [-F, '1ULL << 63']}
- {kind: punctuation, tine: '[[nodiscard]]', zoekt: 'content:\[\[nodiscard\]\]', ripgrep: [-iF, '[[nodiscard]]']}

- {kind: any case, tine: 'rematerializ', zoekt: 'content:rematerializ', ripgrep: [-iF, rematerializ]}
- {kind: any case, tine: 'prologue', zoekt: 'content:prologue', ripgrep: [-iF, prologue]}
- {kind: any case, tine: '"use after free"', zoekt: 'content:"use after free"', ripgrep: [-iF, use after free]}

- {kind: two letters, tine: 'Zb', zoekt: 'content:Zb', ripgrep: [-F, Zb]}
- {kind: two letters, tine: 'i1 path:llvm/lib/CodeGen/', zoekt: 'content:i1 file:llvm/lib/CodeGen/', ripgrep: [-iF, i1, -g, '**/llvm/lib/CodeGen/**']}

- {kind: expression, tine: '/get\w+Cost\(/', zoekt: 'content:get\w+Cost\(', ripgrep: ['get\w+Cost\(']}
- {kind: expression, tine: '/class \w+ : public FunctionPass/', zoekt: 'content:"class \\w+ : public FunctionPass"', ripgrep: ['class \w+ : public FunctionPass']}
- {kind: expression, tine: '/FIXME.*overflow/', zoekt: 'content:FIXME.*overflow', ripgrep: ['FIXME.*overflow']}
- {kind: expression, tine: '/^#include "llvm\/ADT\/\w+Map\.h"/', zoekt: 'content:^#include\x20\x22llvm/ADT/\w+Map\.h\x22', ripgrep: ['^#include "llvm/ADT/\w+Map\.h"']}

- {kind: no literal, tine: '/[A-F0-9]{16}/ case:yes path:llvm/lib/Support/', zoekt: 'case:yes content:[A-F0-9]{16} file:llvm/lib/Support/', ripgrep: ['[A-F0-9]{16}', -g, '**/llvm/lib/Support/**']}
- {kind: no literal, tine: '/[A-Z]{2,}_[A-Z]{12,}/ case:yes path:clang/lib/Sema/', zoekt: 'case:yes content:[A-Z]{2,}_[A-Z]{12,} file:clang/lib/Sema/', ripgrep: ['[A-Z]{2,}_[A-Z]{12,}', -g, '**/clang/lib/Sema/**']}

- {kind: alternation, tine: '/createLoopUnrollPass|createLICMPass|createGVNPass/', zoekt: 'content:createLoopUnrollPass|createLICMPass|createGVNPass', ripgrep: ['createLoopUnrollPass|createLICMPass|createGVNPass']}
- {kind: alternation, tine: '/ISD::(SMULO|UMULO|SADDO)/', zoekt: 'content:ISD::(SMULO|UMULO|SADDO)', ripgrep: ['ISD::(SMULO|UMULO|SADDO)']}
- {kind: alternation, tine: '/livelock|deadlock/', zoekt: 'content:livelock|deadlock', ripgrep: [-i, 'livelock|deadlock']}

- {kind: boolean, tine: 'ScalarEvolution MemorySSA', zoekt: 'content:ScalarEvolution content:MemorySSA'}
- {kind: boolean, tine: 'computeKnownBits NOT SelectionDAG', zoekt: 'content:computeKnownBits -content:SelectionDAG'}
- {kind: boolean, tine: 'FreezeInst OR PoisonValue', zoekt: 'content:FreezeInst or content:PoisonValue', ripgrep: ['FreezeInst|PoisonValue']}

- {kind: filtered, tine: 'setOperationAction path:lib/Target/RISCV/', zoekt: 'content:setOperationAction file:lib/Target/RISCV/', ripgrep: [-F, setOperationAction, -g, '**/lib/Target/RISCV/**']}
- {kind: filtered, tine: 'HasAVX512 path:*.td', zoekt: 'content:HasAVX512 file:\.td$', ripgrep: [-F, HasAVX512, -g, '*.td']}
- {kind: filtered, tine: 'DenseMap repo:llvm-16 -path:test', zoekt: 'case:yes content:DenseMap repo:^llvm-16$ -file:test'}

- {kind: definition, tine: 'def:SelectionDAG', zoekt: 'sym:^SelectionDAG$'}
- {kind: definition, tine: 'def:getNode', zoekt: 'sym:^getNode$'}
- {kind: definition, tine: 'def:runOnMachineFunction', zoekt: 'sym:^runOnMachineFunction$'}

- {kind: no match, tine: 'getVectorShuffleCostModel', zoekt: 'content:getVectorShuffleCostModel', ripgrep: [-F, getVectorShuffleCostModel]}
- {kind: no match, tine: 'qzxjvkwq', zoekt: 'content:qzxjvkwq', ripgrep: [-iF, qzxjvkwq]}
