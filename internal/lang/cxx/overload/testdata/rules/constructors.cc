struct P { /*=empty*/P(); /*=one*/P(int); /*=two*/P(int, int); /*=copy*/P(const P &); /*=move*/P(P &&); /*=gone*/~P(); };
P f() { return /*>two call*/P(1, 2); }
void g(P p) {
  /*>P constructs=one*/P a(1); /*>P constructs=empty*/P b; /*>P constructs=two*/P c{1, 2};
  new /*>one*/P(1); /*>copy*/P{p}; (void)/*>move*/P(static_cast<P &&>(p));
}
struct Q : P { Q() : /*>two*/P(1, 2) {} /*=delegate*/Q(int); Q(char) : /*>delegate*/Q(1) {} };
struct R : P { using P::P; };
/*>R constructs=two*/R r(1, 2);
struct Plain { int n; };
Plain h() { return /*>Plain*/Plain{1}; }
