func.func @half_adder(%a: i1, %b: i1) -> (i1, i1, i1) {
  %sum = arith.xori %a, %b {wire.name = "s"} : i1
  %carry = arith.andi %a, %b : i1
  %differ = arith.xori %b, %a {wire.name = "inputs_differ"} : i1
  return %sum, %carry, %differ : i1, i1, i1
}

func.func @any_set(%a: i1, %b: i1) -> i1 {
  %sum = arith.xori %a, %b : i1
  %carry = arith.andi %a, %b : i1
  %any = arith.ori %sum, %carry {wire.name = "any_input"} : i1
  return %any : i1
}
