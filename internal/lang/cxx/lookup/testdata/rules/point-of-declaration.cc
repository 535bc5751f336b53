void /*=wide*/f(long);
void early() { /*>wide*/f(1); }
void /*=narrow*/f(int);
void late() { /*>narrow*/f(1); }
const int /*=outer*/size = 2;
void array() { int size[/*>outer*/size]; }
namespace n { int before = /*>outer*/size; const int size = 3; int after = /*>n::size*/size; }
struct S { int get() { return /*>S::size*/size; } int size; };
