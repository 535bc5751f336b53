; define void @commented() {
%struct.Pair = type { i32, i32 }        ; => class struct.Pair
@count = global i32 0                   ; => variable count
@"odd name" = external global i8        ; => variable odd name declaration
@0 = constant i8 0
@.str.1 = constant [2 x i8] c"a\00"
declare i32 @llvm.abs.i32(i32, i1)      ; => function llvm.abs.i32 declaration
define internal { i32 } @first(i32 %a) { ; => function first +3
  %type = add i32 %a, 1
  ret { i32 } { i32 0 }
}
define void @short() { ret void }       ; => function short
defined:
define void @unclosed() {               ; => function unclosed +1
  ret void
  define void @indented() {             ; => function indented +1
  }
---
name:            machine                ; => function machine +3
body: |
  }
...
