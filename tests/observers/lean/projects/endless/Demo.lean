/-! The build notes the id of its process in the file that STARTED names, and then waits. -/
namespace Demo

#eval show IO Unit from do
  let some path ← IO.getEnv "STARTED" | return
  IO.FS.writeFile path s!"{← IO.Process.getPID}\n"
  IO.sleep 600000

def double (n : Nat) : Nat := n + n

theorem helper (n : Nat) : n + n = 2 * n := (Nat.two_mul n).symm

theorem main (n : Nat) : double n = 2 * n := helper n

end Demo
