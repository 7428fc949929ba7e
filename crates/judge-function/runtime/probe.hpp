// Follows a grader. Each `tell` leaves a symbol whose name is one fact about the grader's types.
namespace judge_probe {

template <class... T> struct List;
template <unsigned long long N> struct Number;
template <class T> struct Const;
template <class T> struct Pointer;
template <class T> struct Reference;
template <class T, class N> struct Array;

// Rewrites C's declarators as templates, which are easy to read back.
template <class T> struct Shape { typedef T Is; };
template <class T> using Of = typename Shape<T>::Is;
template <class T> struct Shape<const T> { typedef Const<Of<T>> Is; };
template <class T> struct Shape<T*> { typedef Pointer<Of<T>> Is; };
template <class T> struct Shape<T&> { typedef Reference<Of<T>> Is; };
template <class T, __SIZE_TYPE__ N> struct Shape<T[N]> { typedef Array<Of<T>, Number<N>> Is; };
template <class T, __SIZE_TYPE__ N> struct Shape<const T[N]> { typedef Const<Of<T[N]>> Is; };

// Of a function's overloads, picks the one with these parameters.
template <class... P> struct Overload {
    template <class R> static List<Of<R>, Of<P>...>* pick(R (*)(P...));
};

// For a function with C linkage, which has no overloads.
template <class R, class... P> List<Of<R>, Of<P>...>* only(R (*)(P...));

template <class T> void tell() {}
template <unsigned long long N, class T> void answer(T*) { tell<List<Number<N>, T>>(); }

}
