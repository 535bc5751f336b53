// Each "=>" names a field, and gives what llvm-tblgen prints for it. The value's place is that line.
class Base<int n, int twice = !mul(n, 2)> {
  int N = n;               // => Plain.N 1
  int Next = !add(N, 1);   // => Overridden.Next 11
  int Twice = twice;       // => Overridden.Twice 2 // => Named.Twice 7
  string Name = NAME;      // => AddWide_r.Name "AddWide_r"
  string Unset;            // => Plain.Unset ?
}
def Plain : Base<1>;
def Named : Base<twice = 7, n = 0>;
def Overridden : Base<1> {
  let N = 10;              // => Overridden.N 10
}

// Later parents win, then the lets around a def from the outside in, then its body.
class Other { int N = 2; } // => Second.N 2
def Second : Base<1>, Other;
let N = 3 in {             // => Outer.N 3 // => OfClass.N 3
  def Outer : Base<1>;
  class Wrapped : Base<1>;
  let N = 4 in {           // => Inner.N 4
    def Inner : Base<1>;
    def Body : Base<1> { let N = 5; } // => Body.N 5
  }
}
def OfClass : Wrapped;

// A defm's classes and lets come after the whole of each def.
multiclass Forms<int n> {
  def _r : Base<n> { let Twice = 0; } // => AddWide_r.Twice 0
  if !gt(n, 1) then
    def Big # NAME : Base<n>;
}
multiclass Widths<int n> : Forms<n> {
  defvar wide = !add(n, 1);
  defm Wide : Forms<wide>, Other;     // => none BigAdd
}
defm Add : Widths<1>;
let Twice = 9 in                      // => Sub_r.Twice 9 // => BigSubWide.Twice 9
defm Sub : Widths<1>;
// A name need not contain NAME's own text.
multiclass Renamed { def !tolower(NAME) { string From = NAME; } } // => loud.From "LOUD"
defm LOUD : Renamed;

// A field hides an argument or a global only in the class that has it, and only once it is declared.
defvar Shared = 100;
class Early<int N> {
  int Argument = N;        // => Hiding.Argument 6
  int Before = Shared;     // => Hiding.Before 100
  int Shared = 200;
  int After = Shared;      // => Hiding.After 200
  defvar local = !add(After, 1);
  int Local = local;       // => Hiding.Local 201
}
class Late<int N> : Other { int Field = N; } // => Hidden.Field 2
def Hiding : Other, Early<6>;
def Hidden : Late<6>;
class Takes<int x> { int Taken = x; }        // => Passed.Taken 1
def Passed : Base<1>, Takes<N>;
class Default<int first = Shared, int Shared = 0> { int First = first; } // => Defaulted.First 100
def Defaulted : Default;
// But a loop's variable hides a field, even in the classes.
class Counts { int Size = 0; int Seen = Size; } // => Loop8.Seen 8
foreach Size = [8] in def Loop # Size : Counts;

class Encoding {
  bits<3> Operand;
  bit Flag;
  bits<8> Inst = 0;
  let Inst{2-0} = Operand;
  let Inst{3} = Flag;      // => Free.Inst { 0, 0, 0, 0, Flag, Operand{2}, Operand{1}, Operand{0} }
}
def Free : Encoding;
def Fixed : Encoding {
  let Operand{1} = 1;      // => Fixed.Operand { ?, 1, ? }
  let Flag = 1;
  let Inst{6...7} = 0b10;
  let Inst{4} = Inst{6};   // => Fixed.Inst { 0, 1, 0, 1, 1, Operand{2}, 1, Operand{0} }
}
let Inst<7-4> = 9 in       // => Ranged.Inst { 1, 0, 0, 1, Flag, Operand{2}, Operand{1}, Operand{0} }
def Ranged : Encoding;

deftype Pair = bits<2>;
defset list<Base> Set = {
  foreach i = {2-1, 5} in def R # i : Base<i>;
  defvar inSet = 1;
  def : Base<0>;
}
def Uses {
  list<int> Numbers = !foreach(r, Set, r.N);   // => Uses.Numbers [2, 1, 5, 0]
  Base Cast = !cast<Base>("AddWide" # "_r");   // => Uses.Cast AddWide_r
  bit Same = !eq(Set[0], R2);                  // => Uses.Same 1
  Pair Aliased = inSet;                        // => Uses.Aliased { 0, 1 }
}
class Factorial<int n> { int Result = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.Result)); }
def Recursive { int Result = Factorial<5>.Result; } // => Recursive.Result 120

class Forward;
def TooEarly : Forward;                        // => none TooEarly.Late
class Forward { int Late = 1; }                // => InTime.Late 1
def InTime : Forward;
