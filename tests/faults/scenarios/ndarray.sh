# A hint of np.ndarray gives cases, and an example's list becomes such an array.
printf 'import numpy as np\ndef total(xs: np.ndarray):\n    return float(xs.sum())\n' >a.py
printf 'def top(xs: np.ndarray):\n    return float(xs.max())\n' >>a.py
sed 's/xs\./xs[1:]./' a.py >b.py
$CC replay a.py:total b.py:total --sweep 200 --python /usr/bin/python3
[ $? = 3 ] || exit 1
$CC replay a.py:top b.py:top --sweep 0 --example '[[3.0, 1.0]]' --python /usr/bin/python3 >out
[ $? = 3 ] && grep -F 'numpy.array([3.0, 1.0])' out
