import Std.Tactic.BVDecide
/-! A short proof with a large cone: the soundness of the checker behind `bv_decide`. -/
namespace Demo

open Std.Tactic.BVDecide in
theorem main (e : BVLogicalExpr) (certificate : String)
    (h : Reflect.verifyBVExpr e certificate = true) : e.Unsat :=
  Reflect.unsat_of_verifyBVExpr_eq_true e certificate h

end Demo
