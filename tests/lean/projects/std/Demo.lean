import Std.Data.HashMap
import Std.Data.TreeMap
/-! A short proof with a large cone in Lean's own library. -/
namespace Demo

theorem main (t : Std.TreeMap Nat Nat) (h : Std.HashMap Nat Nat) (k v : Nat) :
    (t.insert k v)[k]? = (h.insert k v)[k]? := by
  simp

end Demo
