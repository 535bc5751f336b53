// The size of an enum is that of its underlying type, so a condition on it can enable an operator.
template <bool> struct When {};
template <> struct When<true> { using type = void; };
template <class E, class = typename When<sizeof(E::Last) >= 1>::type> E operator|(E, E);
enum Flags { First, Last };
enum Plain { One, Two };
void /*=flags*/set(Flags);
void /*=number*/set(int);

void f() {
  /*>flags call*/set(First | Last);
  /*>number call*/set(One | Two);
}
