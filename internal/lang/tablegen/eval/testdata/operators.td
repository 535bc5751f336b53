// Each "=>" gives what llvm-tblgen prints for the field on its line.
class Node;
class Leaf : Node;
def a : Leaf;
def b : Leaf;
def op : Node;
defvar global = "G";
class Twice<int n> { int Result = !mul(n, 2); }

def Numbers {
  int Add = !add(1, 0x10, 0b11, -1);          // => 19
  int Sub = !sub(1, 3);                       // => -2
  int Div = !div(-7, 2);                      // => -3
  int Logic = !xor(!or(1, 4), !and(7, 6, 3)); // => 7
  int Sra = !sra(-8, 1);                      // => -4
  int Srl = !srl(-8, 60);                     // => 15
  int Shl = !shl(1, 63);                      // => -9223372036854775808
  int Log = !logtwo(9);                       // => 3
  bit Not = !not(5);                          // => 0
  list<bit> Order = [!lt(1, 2), !le(2, 2), !gt("a", "b"), !ge("10", "9")];       // => [1, 1, 0, 0]
  list<bit> Equal = [!eq(0b10, 2), !ne(a, b), !eq(Twice<1>, Twice<1>), !eq(Twice<1>, Twice<2>)]; // => [1, 1, 1, 0]
  int If = !if(0, 1, !cond(false : 2, 7 : 3, true : 4)); // => 3
  int Called = Twice<Twice<3>.Result>.Result; // => 12
  bits<5> Bits = {1, 0b01, 6{1...2}};         // => { 1, 0, 1, 1, 1 }
  int Slice = Bits{4, 3, 0};                  // => 5
  bits<3> Cast = !cast<bits<3>>(-1);          // => { 1, 1, 1 }
}

def Strings {
  string Escapes = "a\"b" "\\";                         // => "a"b\"
  string Pasted = global # global # 1 # 0b11;           // => "Gglobal13"
  string Code = !strconcat("a", [{b}]);                 // => [{ab}]
  string Name = !cast<string>(a) # !cast<Leaf>("b");    // => "ab"
  string Joined = !interleave([1, 2], ", ") # !interleave([]<string>, "x"); // => "1, 2"
  string Subst = !subst("a", "aa", "bab");              // => "baab"
  string Part = !substr("abcd", 1, 2) # !substr("ab", 2) # !substr("ab", 1, 9); // => "bcb"
  string Case = !toupper("a_1z") # !tolower("AZ[");     // => "A_1Zaz["
  string Repr = !repr([1, 2]);                          // => "[1, 2]"
  list<int> Find = [!find("abab", "b"), !find("abab", "b", 2), !find("a", "c"), !size("abc")]; // => [1, 3, -1, 3]
}

def Lists {
  list<int> All = [1, 2] # !listconcat([3], !listsplat(4, 2));   // => [1, 2, 3, 4, 4]
  list<int> Slices = All[4, 2...0] # All[1,] # [All[0]];         // => [4, 3, 2, 1, 2, 1]
  list<int> Ends = [!head(All), !size(!tail(All)), !empty(All)]; // => [1, 4, 0]
  list<int> Removed = !listremove(All, [4, 1]);                  // => [2, 3]
  list<int> Ranges = !range(2) # !range(7, 2, -3) # !range(3, 1) # !range(["x"]); // => [0, 1, 7, 4, 0]
  list<int> Mapped = !foreach(x, !filter(x, All, !gt(x, 2)), !mul(x, x));         // => [9, 16, 16]
  int Folded = !foldl(0, All, sum, x, !add(!mul(sum, 10), x));   // => 12344
  list<bits<2>> Converted = [1, 2];                              // => [{ 0, 1 }, { 1, 0 }]
  list<Node> Swapped = !foreach(x, [a, b], !subst(a, b, x));     // => [b, b]
  list<bit> Is = [!isa<Leaf>(a), !isa<Leaf>(op), !isa<string>(1), !isa<int>(1)];  // => [1, 0, 0, 1]
}

def Dags {
  dag D = (op a:$x, $y, 1, (op "s"));                   // => (op a:$x, ?:$y, 1, (op "s"))
  dag Con = !con((op a), (? b:$n), (op));               // => (op a, b:$n)
  dag Made = !dag(op, [a, ?], ["p", ?]);                // => (op a:$p, ?)
  dag Unnamed = !dag(op, [1], [""]);                    // => (op 1:$)
  dag Mapped = !foreach(n, (a a:$x, (op a)), !subst(a, b, n));   // => (b b:$x, (op b))
  dag Changed = !setdagname(!setdagarg(!setdagop(Con, a), "n", 5), 0, "m"); // => (a a:$m, 5:$n)
  Node Operator = !getdagop<Node>(D);                   // => op
  Leaf Argument = !getdagarg<Leaf>(D, "x");             // => a
  Leaf Misfit = !getdagarg<Leaf>(D, 2);                 // => ?
  list<string> Names = [!getdagname(D, 1), !getdagname(D, 2)];   // => ["y", ?]
  int Size = !size(D);                                  // => 4
}

def Exists : Leaf {
  list<bit> Found = [!exists<Leaf>("a"), !exists<Leaf>("op"), !exists<Leaf>("none")]; // => [1, 0, 0]
  bit Itself = !exists<Leaf>("Exists");                 // => 1
  bit Later = !exists<Leaf>("later");                   // => 0
}
def later : Leaf;
