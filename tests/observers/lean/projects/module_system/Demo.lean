module

public import Demo.Lib
/-! Importers see neither the proof nor the private lemma that holds a sorry. -/
namespace Demo

public theorem main (n : Nat) : double n = 2 * n := helper n

end Demo
