namespace n {
struct S { friend void /*>befriended declaration*/f(S); friend class /*>n::Pal*/Pal; static int k; friend int g(S) { return /*>n::S::k*/k; } };
void /*=befriended*/f(S) {}
class Pal { void poke(); friend void ::n::/*>befriended*/f(S); };
}
void h(n::S s) { /*>befriended*/f(s); }
