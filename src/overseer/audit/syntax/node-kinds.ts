/** The six grammars' names for the same things. Rules speak of kinds, and of a grammar's own type only when they must. */
const TYPES = {
  function: `function_declaration function_expression generator_function generator_function_declaration arrow_function
    method_definition function_definition lambda method_declaration func_literal function_item closure_expression
    constructor_declaration lambda_expression`,
  class: `class class_declaration abstract_class_declaration class_definition interface_declaration enum_declaration
    record_declaration impl_item trait_item mod_item`,
  block: "statement_block block statement_list constructor_body class_body declaration_list interface_body enum_body",
  call: "call_expression call method_invocation macro_invocation new_expression object_creation_expression",
  member: "member_expression attribute selector_expression field_expression field_access scoped_identifier",
  name: `identifier property_identifier field_identifier type_identifier package_identifier this self super crate
    shorthand_property_identifier private_property_identifier`,
  string: `string template_string interpreted_string_literal raw_string_literal string_literal char_literal
    character_literal rune_literal regex concatenated_string`,
  number: `number integer float int_literal float_literal integer_literal decimal_integer_literal hex_integer_literal
    decimal_floating_point_literal`,
  constant: "true false null undefined none nil null_literal boolean_literal unit_expression",
  list: `array list tuple set array_expression tuple_expression literal_value array_initializer
    element_value_array_initializer`,
  record: "object dictionary composite_literal struct_expression",
  pair: "pair keyed_element keyword_argument element_value_pair field_initializer",
  binary: "binary_expression comparison_operator boolean_operator binary_operator instanceof_expression",
  unary: "unary_expression not_operator unary_operator",
  assign: `assignment_expression variable_declarator assignment short_var_declaration assignment_statement var_spec
    const_spec let_declaration const_item static_item public_field_definition field_definition augmented_assignment
    augmented_assignment_expression compound_assignment_expr`,
  if: "if_statement if_expression elif_clause ternary_expression conditional_expression",
  case: "switch_case case_clause expression_case match_arm switch_block_statement_group switch_rule",
  loop: `for_statement for_in_statement enhanced_for_statement for_expression while_statement while_expression
    do_statement loop_expression`,
  try: "try_statement try_with_resources_statement",
  catch: "catch_clause except_clause",
  return: "return_statement return_expression",
  jump: "continue_statement break_statement continue_expression break_expression",
  throw: "throw_statement raise_statement",
  assert: "assert_statement",
  annotation: "decorator annotation marker_annotation attribute_item inner_attribute_item",
  import: "import_statement import_from_statement import_declaration use_declaration",
  comment: "comment line_comment block_comment",
  /** Says nothing beyond the expression inside it. */
  wrapper: `parenthesized_expression await_expression await non_null_expression as_expression satisfies_expression
    generic_function reference_expression try_expression expression_statement literal_element expression_list`,
};

export type Kind = keyof typeof TYPES | "other";

const KINDS = new Map(
  Object.entries(TYPES).flatMap(([kind, types]) => types.split(/\s+/).map((type) => [type, kind as Kind] as const)),
);

export function kindOf(type: string): Kind {
  return KINDS.get(type) ?? "other";
}
