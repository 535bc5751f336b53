// The standard type traits, on top of the compiler's own.
#define __BOOL_TRAIT(name, ...) \
  template <class T> struct name : bool_constant<(__VA_ARGS__)> {}; \
  template <class T> constexpr bool name##_v = name<T>::value;
#define __PAIR_TRAIT(name, ...) \
  template <class T, class U> struct name : bool_constant<(__VA_ARGS__)> {}; \
  template <class T, class U> constexpr bool name##_v = name<T, U>::value;
#define __PATTERN_TRAIT(name, ...) \
  __BOOL_TRAIT(name, false) \
  template <class T> struct name<__VA_ARGS__> : true_type {};
#define __TRANSFORM(name, ...) \
  template <class T> struct name { using type = __VA_ARGS__; }; \
  template <class T> using name##_t = typename name<T>::type;

namespace std {
using ::size_t; using ::ptrdiff_t; using ::intptr_t; using ::uintptr_t; using ::intmax_t; using ::uintmax_t;
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::time_t; using ::FILE; using ::strlen;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t;
using nullptr_t = decltype(nullptr);
enum class byte : unsigned char {};

template <class T, T V> struct integral_constant {
  static constexpr T value = V;
  using value_type = T;
  using type = integral_constant;
};
template <bool B> using bool_constant = integral_constant<bool, B>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <bool B, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <bool B, class T, class F> struct conditional { using type = T; };
template <class T, class F> struct conditional<false, T, F> { using type = F; };
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;
template <class...> using void_t = void;
template <class T> T &&declval();

__TRANSFORM(type_identity, T)
__TRANSFORM(remove_const, T)
template <class T> struct remove_const<const T> { using type = T; };
__TRANSFORM(remove_cv, remove_const_t<T>)
__TRANSFORM(remove_volatile, T)
__TRANSFORM(remove_reference, T)
template <class T> struct remove_reference<T &> { using type = T; };
template <class T> struct remove_reference<T &&> { using type = T; };
__TRANSFORM(remove_cvref, remove_const_t<remove_reference_t<T>>)
__TRANSFORM(remove_pointer, T)
template <class T> struct remove_pointer<T *> { using type = T; };
template <class T> struct remove_pointer<T *const> { using type = T; };
__TRANSFORM(remove_extent, T)
template <class T, size_t N> struct remove_extent<T[N]> { using type = T; };
__TRANSFORM(add_const, const T)
__TRANSFORM(add_cv, const T)
__TRANSFORM(add_pointer, remove_reference_t<T> *)
__TRANSFORM(add_lvalue_reference, T &)
template <> struct add_lvalue_reference<void> { using type = void; };
__TRANSFORM(add_rvalue_reference, T &&)
template <class T> T __decayed(T);
__TRANSFORM(decay, decltype(__decayed(declval<T>())))
__TRANSFORM(underlying_type, __underlying_type(T))
__TRANSFORM(make_unsigned, T)
template <> struct make_unsigned<char> { using type = unsigned char; };
template <> struct make_unsigned<signed char> { using type = unsigned char; };
template <> struct make_unsigned<short> { using type = unsigned short; };
template <> struct make_unsigned<int> { using type = unsigned; };
template <> struct make_unsigned<long> { using type = unsigned long; };
template <> struct make_unsigned<long long> { using type = unsigned long long; };
__TRANSFORM(make_signed, T)
template <> struct make_signed<unsigned char> { using type = signed char; };
template <> struct make_signed<unsigned short> { using type = short; };
template <> struct make_signed<unsigned> { using type = int; };
template <> struct make_signed<unsigned long> { using type = long; };
template <> struct make_signed<unsigned long long> { using type = long long; };

__PATTERN_TRAIT(is_const, const T)
__PATTERN_TRAIT(is_lvalue_reference, T &)
__PATTERN_TRAIT(is_rvalue_reference, T &&)
__PATTERN_TRAIT(is_pointer, T *)
template <class T> struct is_pointer<T *const> : true_type {};
__BOOL_TRAIT(is_array, false)
template <class T, size_t N> struct is_array<T[N]> : true_type {};
__BOOL_TRAIT(is_volatile, false)
__BOOL_TRAIT(is_reference, is_lvalue_reference<T>::value || is_rvalue_reference<T>::value)
__BOOL_TRAIT(is_void, __is_same(const T, const void))
__BOOL_TRAIT(is_null_pointer, __is_same(const T, const nullptr_t))
__BOOL_TRAIT(is_integral, __is_integral(T))
__BOOL_TRAIT(is_floating_point, __is_floating_point(T))
__BOOL_TRAIT(is_arithmetic, __is_integral(T) || __is_floating_point(T))
__BOOL_TRAIT(is_fundamental, is_arithmetic<T>::value || is_void<T>::value || is_null_pointer<T>::value)
__BOOL_TRAIT(is_signed, __is_signed(T))
__BOOL_TRAIT(is_unsigned, __is_unsigned(T))
__BOOL_TRAIT(is_enum, __is_enum(T))
__BOOL_TRAIT(is_class, __is_class(T))
__BOOL_TRAIT(is_function, __is_function(T))
__BOOL_TRAIT(is_member_pointer, __is_member_pointer(T))
__BOOL_TRAIT(is_scalar, is_arithmetic<T>::value || __is_enum(T) || is_pointer<T>::value || is_null_pointer<T>::value)
__BOOL_TRAIT(is_object, !is_reference<T>::value && !__is_function(T) && !is_void<T>::value)
__BOOL_TRAIT(is_default_constructible, __is_constructible(T))
__BOOL_TRAIT(is_copy_constructible, __is_constructible(T, const T &))
__BOOL_TRAIT(is_move_constructible, __is_constructible(T, T &&))
__BOOL_TRAIT(is_trivially_copy_constructible, __is_trivially_constructible(T, const T &))
__BOOL_TRAIT(is_trivially_move_constructible, __is_trivially_constructible(T, T &&))
__BOOL_TRAIT(is_trivially_copy_assignable, __is_trivially_assignable(T, const T &))
__BOOL_TRAIT(is_trivially_move_assignable, __is_trivially_assignable(T, T &&))
__BOOL_TRAIT(is_copy_assignable, __is_assignable(T &, const T &))
__BOOL_TRAIT(is_move_assignable, __is_assignable(T &, T &&))
__BOOL_TRAIT(is_trivially_destructible, __is_trivially_destructible(T))
__BOOL_TRAIT(is_trivially_copyable, __is_trivially_copyable(T))
__BOOL_TRAIT(negation, !T::value)
__PAIR_TRAIT(is_same, __is_same(T, U))
__PAIR_TRAIT(is_base_of, __is_base_of(T, U))
__PAIR_TRAIT(is_convertible, __is_convertible(T, U))
template <class T, class... A> struct is_constructible : bool_constant<__is_constructible(T, A...)> {};
template <class T, class... A> constexpr bool is_constructible_v = __is_constructible(T, A...);

template <class...> struct conjunction : true_type {};
template <class T, class... R> struct conjunction<T, R...> : bool_constant<T::value && conjunction<R...>::value> {};
template <class... T> constexpr bool conjunction_v = conjunction<T...>::value;
template <class...> struct disjunction : false_type {};
template <class T, class... R> struct disjunction<T, R...> : bool_constant<T::value || disjunction<R...>::value> {};
template <class... T> constexpr bool disjunction_v = disjunction<T...>::value;

template <class T, class U = T> struct common_type {
  using type = decay_t<decltype(true ? declval<T>() : declval<U>())>;
};
template <class T, class U = T> using common_type_t = typename common_type<T, U>::type;
template <class F, class... A> struct invoke_result { using type = decltype(declval<F>()(declval<A>()...)); };
template <class F, class... A> using invoke_result_t = typename invoke_result<F, A...>::type;
template <class> struct result_of;
template <class F, class... A> struct result_of<F(A...)> : invoke_result<F, A...> {};
template <class T> using result_of_t = typename result_of<T>::type;
}

#undef __BOOL_TRAIT
#undef __PAIR_TRAIT
#undef __PATTERN_TRAIT
#undef __TRANSFORM
