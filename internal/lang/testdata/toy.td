include "Common.td"
#ifndef TOY
/* A comment /* in a comment */ def Hidden; */
class Unit;                                // => class Unit
class Op;                                  // => class Op declaration
class Op<string text,                      // => class Op +6 : Unit | variable Op::text +6
         list<list<int>> sizes = [[1], []]> // => variable Op::sizes +5
    : Unit {
  field bits<8> Code;                      // => field Op::Code
  let Code{3-0} = 1;
  code Check = [{ class Inside; return a < b; }]; // => field Op::Check
}
#endif
defvar Widths = [8, 16];                   // => variable Widths
deftype Byte = bits<8>;                    // => typedef Byte
multiclass Forms<int n> : Common<n> {      // => multiclass Forms +5 : Common | variable Forms::n +5
  def 8r : Op<"a">, Unit;                  // => record Forms::8r : Op Unit
  defvar twice = !mul(n, 2);               // => variable Forms::twice +3
  if !gt(n, 1) then def "_big" : Op<"b">;  // => record Forms::_big : Op
  else defm V # NAME : Common<0>;          // => record Forms::V#NAME : Common
}
let Code = 2, Check = [{}] in {
  defm Add : Forms<1>;                     // => record Add : Forms
  def : Op<"anonymous">;
}
defset list<Op> All = {                    // => variable All +3
  foreach w = Widths in                    // => variable w +1
    def Load#w : Op<"l"> { int Size = w; } // => record Load#w : Op | field Load#w::Size
}
def Broken : Op<(a b, ;                    // => record Broken : Op
def Unclosed {                             // => record Unclosed
def After;                                 // => record After
