// The shapes of the standard library: enough to say what type an expression has. A class lists only such members.
namespace std {
template <class T> remove_reference_t<T> &&move(T &&);
template <class T> T &&forward(remove_reference_t<T> &);
template <class T> T &&forward(remove_reference_t<T> &&);
template <class T> const T &as_const(T &);
template <class T> T *addressof(T &);
template <class T> T *launder(T *);
template <class T, class U> T exchange(T &, U &&);
template <class T> void swap(T &, T &);
template <class T> struct initializer_list {
  using value_type = T;
  using iterator = const T *;
  using const_iterator = const T *;
  const T *begin() const;
  const T *end() const;
  size_t size() const;
};
template <class T> struct numeric_limits { static T min(); static T max(); static T lowest(); static T infinity(); };
template <class T> struct reference_wrapper { reference_wrapper(T &); T &get() const; operator T &() const; };
template <class T> reference_wrapper<T> ref(T &);
template <class T> reference_wrapper<const T> cref(const T &);
#define __COMPARISON(name) template <class T = void> struct name { bool operator()(...) const; };
__COMPARISON(less) __COMPARISON(greater) __COMPARISON(equal_to)
template <class T> struct hash { size_t operator()(const T &) const; };
template <class F, class... A> invoke_result_t<F, A...> invoke(F &&, A &&...);
template <class> struct function;
template <class R, class... A> struct function<R(A...)> {
  function();
  function(const function &);
  function(nullptr_t);
  template <class F, class = decltype(declval<F &>()(declval<A>()...))> function(F);
  R operator()(A...) const;
};

template <class A, class B> struct pair {
  using first_type = A;
  using second_type = B;
  A first;
  B second;
  pair();
  pair(const A &, const B &);
  template <class X, class Y, enable_if_t<is_constructible_v<A, X> && is_constructible_v<B, Y>, int> = 0>
  pair(X &&, Y &&);
  template <class X, class Y> pair(const pair<X, Y> &);
  pair &operator=(const pair &);
};
template <class A, class B> pair<decay_t<A>, decay_t<B>> make_pair(A &&, B &&);
template <class... T> struct tuple {
  tuple();
  tuple(const T &...);
  template <class... U> tuple(const tuple<U...> &);
  template <class A, class B> tuple(const pair<A, B> &);
};
template <class... T> tuple<decay_t<T>...> make_tuple(T &&...);
template <class... T> tuple<T &...> tie(T &...);
template <class... T> tuple<T &&...> forward_as_tuple(T &&...);
template <class T, size_t N> struct array;
template <class... T> struct variant { variant(); template <class U> variant(U &&); size_t index() const; };
template <size_t I, class T> struct tuple_element;
template <class T, class... R> struct tuple_element<0, tuple<T, R...>> { using type = T; };
template <size_t I, class T, class... R> struct tuple_element<I, tuple<T, R...>> : tuple_element<I - 1, tuple<R...>> {};
template <size_t I, class A, class B> struct tuple_element<I, pair<A, B>> : tuple_element<I, tuple<A, B>> {};
template <size_t I, class T, size_t N> struct tuple_element<I, array<T, N>> { using type = T; };
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
#define __GET(Q) \
  template <size_t I, class... T> Q tuple_element_t<I, tuple<T...>> &get(Q tuple<T...> &); \
  template <size_t I, class... T> Q tuple_element_t<I, tuple<T...>> &get(Q variant<T...> &); \
  template <size_t I, class A, class B> Q tuple_element_t<I, tuple<A, B>> &get(Q pair<A, B> &); \
  template <size_t I, class T, size_t N> Q T &get(Q array<T, N> &); \
  template <class U, class... T> Q U &get(Q tuple<T...> &); \
  template <class U, class... T> Q U &get(Q variant<T...> &); \
  template <size_t I, class... T> Q tuple_element_t<I, tuple<T...>> *get_if(Q variant<T...> *); \
  template <class U, class... T> Q U *get_if(Q variant<T...> *);
__GET()
__GET(const)

struct nullopt_t {};
constexpr nullopt_t nullopt;
template <class T> struct optional {
  using value_type = T;
  optional();
  optional(nullopt_t);
  template <class U = T, enable_if_t<is_convertible_v<U, T>, int> = 0> optional(U &&);
  template <class U, enable_if_t<is_convertible_v<U, T>, int> = 0> optional(const optional<U> &);
  T *operator->(); const T *operator->() const;
  T &operator*(); const T &operator*() const;
  T &value(); const T &value() const;
  template <class U> T value_or(U &&) const;
  template <class... A> T &emplace(A &&...);
  bool has_value() const;
  T __value;
};
template <class T> optional<decay_t<T>> make_optional(T &&);

template <class T> struct allocator { using value_type = T; T *allocate(size_t); };
template <class T> struct default_delete;
#define __SMART_POINTER(name) \
  using element_type = remove_extent_t<T>; \
  using pointer = element_type *; \
  name(); name(nullptr_t); name(name &&); ~name(); \
  element_type *get() const; \
  element_type *operator->() const; \
  element_type &operator*() const; \
  element_type &operator[](size_t) const;
template <class T, class D = default_delete<T>> struct unique_ptr {
  __SMART_POINTER(unique_ptr)
  explicit unique_ptr(pointer);
  template <class U, class E, enable_if_t<is_convertible_v<U *, T *>, int> = 0> unique_ptr(unique_ptr<U, E> &&);
  pointer release();
};
template <class T> struct shared_ptr {
  __SMART_POINTER(shared_ptr)
  shared_ptr(const shared_ptr &);
  explicit shared_ptr(pointer);
  template <class U, enable_if_t<is_convertible_v<U *, T *>, int> = 0> shared_ptr(const shared_ptr<U> &);
  template <class U, class E, enable_if_t<is_convertible_v<U *, T *>, int> = 0> shared_ptr(unique_ptr<U, E> &&);
};
template <class T> struct weak_ptr {
  weak_ptr();
  weak_ptr(const shared_ptr<T> &);
  ~weak_ptr();
  shared_ptr<T> lock() const;
};
template <class T> struct enable_shared_from_this {
  shared_ptr<T> shared_from_this();
  shared_ptr<const T> shared_from_this() const;
};
template <class T, class... A> unique_ptr<T> make_unique(A &&...);
template <class T, class... A> shared_ptr<T> make_shared(A &&...);
template <class T, class U> shared_ptr<T> static_pointer_cast(const shared_ptr<U> &);
template <class T, class U> shared_ptr<T> dynamic_pointer_cast(const shared_ptr<U> &);
template <class T, class U> shared_ptr<T> const_pointer_cast(const shared_ptr<U> &);

enum memory_order {
  memory_order_relaxed, memory_order_acquire, memory_order_release, memory_order_acq_rel, memory_order_seq_cst
};
template <class T> struct atomic {
  atomic(); atomic(T); atomic(const atomic &) = delete;
  operator T() const;
  T load(...) const;
  T exchange(T, ...);
  T fetch_add(...); T fetch_sub(...);
};
template <class T> struct future { T get(); };
template <class T> struct shared_future { const T &get() const; };
template <class T> struct promise { future<T> get_future(); };
struct mutex { mutex(); mutex(const mutex &) = delete; };
enum class errc {};
struct error_category { const char *name() const; };
template <class T> struct is_error_code_enum : false_type {};

struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};
template <class C, class T, class D = ptrdiff_t, class P = T *, class R = T &> struct iterator {
  using iterator_category = C;
  using value_type = T;
  using difference_type = D;
  using pointer = P;
  using reference = R;
};
template <class I> struct iterator_traits {
  using iterator_category = typename I::iterator_category;
  using value_type = typename I::value_type;
  using difference_type = typename I::difference_type;
  using pointer = typename I::pointer;
  using reference = typename I::reference;
};
template <class T> struct iterator_traits<T *>
    : iterator<random_access_iterator_tag, remove_const_t<T>, ptrdiff_t, T *, T &> {};
#define __STEPS(name) \
  name &operator++(); name operator++(int); name &operator--(); name operator--(int); \
  name operator+(ptrdiff_t) const; name operator-(ptrdiff_t) const; ptrdiff_t operator-(const name &) const;
// The iterator of every container.
template <class T> struct __cursor : iterator_traits<T *> {
  __cursor();
  __cursor(const __cursor<remove_const_t<T>> &) = default;
  T &operator*() const; T *operator->() const; T &operator[](ptrdiff_t) const;
  __STEPS(__cursor)
};
template <class I> struct reverse_iterator : iterator_traits<I> {
  reverse_iterator();
  explicit reverse_iterator(I);
  template <class J> reverse_iterator(const reverse_iterator<J> &);
  decltype(*declval<I &>()) operator*() const;
  decltype(*declval<I &>()) operator[](ptrdiff_t) const;
  I operator->() const;
  I base() const;
  __STEPS(reverse_iterator)
};
template <class I> struct move_iterator : iterator_traits<I> {
  remove_reference_t<decltype(*declval<I &>())> &&operator*() const;
  __STEPS(move_iterator)
};
template <class C> struct back_insert_iterator : iterator<output_iterator_tag, void, void, void, void> {
  C &operator*();
};
template <class I> reverse_iterator<I> make_reverse_iterator(I);
template <class I> move_iterator<I> make_move_iterator(I);
template <class C> back_insert_iterator<C> back_inserter(C &);
template <class I> I next(I, ptrdiff_t = 1);
template <class I> I prev(I, ptrdiff_t = 1);
template <class I> ptrdiff_t distance(I, I);
#define __ACCESS(name, element) \
  template <class C> auto name(C &c) -> decltype(c.name()); \
  template <class C> auto name(const C &c) -> decltype(c.name()); \
  template <class T, size_t N> element name(T (&)[N]);
__ACCESS(begin, T *) __ACCESS(end, T *) __ACCESS(data, T *) __ACCESS(size, size_t) __ACCESS(empty, bool)
__ACCESS(rbegin, reverse_iterator<T *>) __ACCESS(rend, reverse_iterator<T *>)
__ACCESS(cbegin, const T *) __ACCESS(cend, const T *)

// E is the type of an element as an iterator gives it.
template <class E> struct __container {
  using value_type = remove_const_t<E>;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = E &;
  using const_reference = const E &;
  using pointer = E *;
  using const_pointer = const E *;
  using iterator = __cursor<E>;
  using const_iterator = __cursor<const E>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  iterator begin(); const_iterator begin() const; const_iterator cbegin() const;
  iterator end(); const_iterator end() const; const_iterator cend() const;
  reverse_iterator rbegin(); const_reverse_iterator rbegin() const; const_reverse_iterator crbegin() const;
  reverse_iterator rend(); const_reverse_iterator rend() const; const_reverse_iterator crend() const;
  size_t size() const; size_t capacity() const; size_t max_size() const;
  bool empty() const;
  iterator erase(...);
};
template <class E> struct __sequence : __container<E> {
  E &operator[](size_t); const E &operator[](size_t) const;
  E &at(size_t); const E &at(size_t) const;
  E &front(); const E &front() const;
  E &back(); const E &back() const;
  E *data(); const E *data() const;
  void push_back(const E &); void push_front(const E &);
  E &emplace_back(...); E &emplace_front(...);
  __cursor<E> insert(...); __cursor<E> emplace(...);
};
template <class K, class E, class Inserted> struct __keyed : __container<E> {
  using key_type = K;
  __cursor<E> find(...); __cursor<const E> find(...) const;
  __cursor<E> lower_bound(...); __cursor<const E> lower_bound(...) const;
  __cursor<E> upper_bound(...); __cursor<const E> upper_bound(...) const;
  pair<__cursor<E>, __cursor<E>> equal_range(...); pair<__cursor<const E>, __cursor<const E>> equal_range(...) const;
  Inserted insert(const E &); Inserted emplace(...); Inserted try_emplace(...); Inserted insert_or_assign(...);
  __cursor<E> emplace_hint(...);
  size_t count(...) const;
  bool contains(...) const;
};
template <class K, class V, class Inserted> struct __mapping : __keyed<K, pair<const K, V>, Inserted> {
  using mapped_type = V;
  V &operator[](const K &);
  V &at(const K &); const V &at(const K &) const;
};
#define __CONSTRUCTORS(name, ...) \
  name(); name(const name &); name(name &&); ~name(); explicit name(size_t); name(size_t, const __VA_ARGS__ &); \
  name(initializer_list<__VA_ARGS__>); template <class I, class = decltype(*declval<I &>())> name(I, I);
#define __SEQUENCE(name) \
  template <class T, class = allocator<T>> struct name : __sequence<T> { __CONSTRUCTORS(name, T) };
#define __SET(name, ...) \
  template <class K, class = void, class = void, class = void> \
  struct name : __keyed<K, const K, __VA_ARGS__> { __CONSTRUCTORS(name, K) };
#define __MAP(name, ...) \
  template <class K, class V, class = void, class = void, class = void> \
  struct name : __mapping<K, V, __VA_ARGS__> { __CONSTRUCTORS(name, pair<const K, V>) };
__SEQUENCE(vector) __SEQUENCE(deque) __SEQUENCE(list) __SEQUENCE(forward_list)
__SET(set, pair<__cursor<const K>, bool>) __SET(unordered_set, pair<__cursor<const K>, bool>)
__SET(multiset, __cursor<const K>) __SET(unordered_multiset, __cursor<const K>)
__MAP(map, pair<__cursor<pair<const K, V>>, bool>) __MAP(unordered_map, pair<__cursor<pair<const K, V>>, bool>)
__MAP(multimap, __cursor<pair<const K, V>>) __MAP(unordered_multimap, __cursor<pair<const K, V>>)
template <class T, size_t N> struct array : __sequence<T> {
  template <class... U> array(const U &...);
  T *begin(); const T *begin() const;
  T *end(); const T *end() const;
  T __elements[N];
};
template <class T, size_t = 0> struct span : __sequence<T> {
  template <class... A> span(A &&...);
  span subspan(...) const;
};
template <class T, class = void> struct queue : __sequence<T> { ~queue(); };
template <class T, class = void> struct stack : __sequence<T> { ~stack(); T &top(); const T &top() const; };
template <class T, class = void, class = void> struct priority_queue : __sequence<T> {
  ~priority_queue();
  const T &top() const;
};

template <class C> struct char_traits { static size_t length(const C *); };
template <class C> struct __text : __sequence<C> {
  static const size_t npos = -1;
  size_t length() const;
  size_t find(...) const; size_t rfind(...) const;
  size_t find_first_of(...) const; size_t find_last_of(...) const;
  size_t find_first_not_of(...) const; size_t find_last_not_of(...) const;
  int compare(...) const;
};
template <class C, class = char_traits<C>> struct basic_string_view : __text<const C> {
  basic_string_view(); basic_string_view(const C *); basic_string_view(const C *, size_t);
  basic_string_view substr(...) const;
};
template <class C, class = char_traits<C>, class = allocator<C>> struct basic_string : __text<C> {
  __CONSTRUCTORS(basic_string, C)
  basic_string(const C *); basic_string(const C *, size_t);
  operator basic_string_view<C>() const;
  const C *c_str() const;
  basic_string substr(...) const;
  basic_string &append(...); basic_string &assign(...); basic_string &replace(...);
  template <class T> basic_string &operator+=(const T &);
};
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;
using u16string = basic_string<char16_t>;
using u32string = basic_string<char32_t>;
using string_view = basic_string_view<char>;
using wstring_view = basic_string_view<wchar_t>;
template <class C> basic_string<C> operator+(const basic_string<C> &, const basic_string<C> &);
template <class C> basic_string<C> operator+(const basic_string<C> &, const C *);
template <class C> basic_string<C> operator+(const C *, const basic_string<C> &);
template <class C> basic_string<C> operator+(const basic_string<C> &, C);
template <class C> basic_string<C> operator+(C, const basic_string<C> &);
string to_string(...);
inline namespace literals {
inline namespace string_literals { string operator""s(const char *, size_t); }
inline namespace string_view_literals { string_view operator""sv(const char *, size_t); }
}
struct error_code {
  error_code(); error_code(int, const error_category &);
  template <class E, enable_if_t<is_error_code_enum<E>::value, int> = 0> error_code(E);
  int value() const; string message() const;
};
error_code make_error_code(errc);
struct exception { virtual const char *what() const; };
struct runtime_error : exception { explicit runtime_error(const string &); };
struct logic_error : exception { explicit logic_error(const string &); };
template <class C, class = char_traits<C>> struct basic_ostream {
  template <class T> basic_ostream &operator<<(const T &);
};
template <class C, class = char_traits<C>> struct basic_istream { template <class T> basic_istream &operator>>(T &&); };
using ostream = basic_ostream<char>;
using istream = basic_istream<char>;
struct ostringstream : ostream { string str() const; };
struct istringstream : istream { string str() const; };
struct stringstream : istream, ostream { string str() const; };
struct ofstream : ostream { void close(); };
struct ifstream : istream { void close(); };
extern ostream cout, cerr;

template <class T> const T &min(const T &, const T &, ...);
template <class T> const T &max(const T &, const T &, ...);
template <class T> const T &clamp(const T &, const T &, const T &);
template <class T> T min(initializer_list<T>);
template <class T> T max(initializer_list<T>);
template <class T> T abs(T);
template <class I, class T> T accumulate(I, I, T, ...);
template <class I> pair<I, I> equal_range(I, I, ...);
template <class I> pair<I, I> minmax_element(I, I, ...);
template <class I, class J> pair<I, J> mismatch(I, I, J, ...);
template <class I> ptrdiff_t count(I, I, ...);
template <class I> ptrdiff_t count_if(I, I, ...);
#define __FINDS(name) template <class I> I name(I, I, ...);
__FINDS(find) __FINDS(find_if) __FINDS(find_if_not) __FINDS(adjacent_find) __FINDS(search) __FINDS(lower_bound)
__FINDS(upper_bound) __FINDS(min_element) __FINDS(max_element) __FINDS(remove) __FINDS(remove_if) __FINDS(unique)
__FINDS(partition) __FINDS(stable_partition) __FINDS(partition_point) __FINDS(rotate)
#define __COPIES(name) template <class I, class O> O name(I, I, O);
__COPIES(copy) __COPIES(move) __COPIES(copy_backward) __COPIES(move_backward) __COPIES(uninitialized_copy)
}

#undef __COMPARISON
#undef __GET
#undef __SMART_POINTER
#undef __STEPS
#undef __ACCESS
#undef __CONSTRUCTORS
#undef __SEQUENCE
#undef __SET
#undef __MAP
#undef __FINDS
#undef __COPIES
