"""Compile the tree of a formula into nested functions of arrays.

Each node becomes a function that takes a Frame (some copies of the formula, in many
recalculations) and gives the node's value in all of them. =A1+1 becomes, in effect,

    lambda frame: add(frame, frame.cell(A1), one)

A range means different things in different places, as it does in Excel:

    SUM(A1:A9)              an argument that takes a range is given an Area
    SUMPRODUCT(A1:A9*2)     in an array, it stands for all its cells, and so does the product
    A1:A9*2                 elsewhere, it stands for one cell: A5, in row 5 (implicit intersection)

`in_array` tells the last two apart. It holds throughout an array formula. An array has the shape
(rows, columns, values), where the last axis runs over the frame's cells and recalculations.

A *window* is a range that OFFSET, INDEX or a colon picks. It can differ between recalculations.

On the way, the compiler notes these on the CompiledFormula, for the code that will run it:

    references, draws   the ranges that it reads, and its calls of RAND and the like
    needs_own_row       its copies down a column must be calculated one at a time
    picks               it may read only some of the cells that it names, as INDEX does
    tracks_branches     a part may refuse or warn, which it must not do in a branch of IF not taken
    has_unchosen_draws  a caller who replays some dice cannot set the results of all its draws

Where Excel's result is not certain, the formula is refused with a FormulaError.
"""

from collections.abc import Callable
from functools import partial

from dicebook.evaluator.arrays.areas import Area
from dicebook.evaluator.arrays.boxing import TRUE, Array
from dicebook.evaluator.arrays.coercion import to_number
from dicebook.evaluator.arrays.frame import Expression, Frame
from dicebook.evaluator.arrays.vocabulary import Vocabulary
from dicebook.evaluator.arrays.windows import over_windows
from dicebook.evaluator.engine.broadcast import choose_over_arrays, over_arrays
from dicebook.evaluator.engine.call_checks import checked_parameters, refuse_if_apps_disagree
from dicebook.evaluator.engine.compiled import CompiledFormula, CompiledNode, calling
from dicebook.evaluator.engine.operands import (
    gives_array,
    gives_range,
    gives_reference,
    is_on_sheet,
)
from dicebook.evaluator.engine.picked import Circle, Picker
from dicebook.evaluator.engine.randarray import as_repeated_draw
from dicebook.evaluator.engine.range_choices import with_choice_outside
from dicebook.evaluator.functions import FUNCTIONS, chance, criteria, position
from dicebook.evaluator.functions.logic import empty_or_else, if_else_empty
from dicebook.evaluator.functions.lookup import INDEX_LINE
from dicebook.evaluator.functions.operators import OPERATORS
from dicebook.evaluator.functions.registry import RANGE_KINDS
from dicebook.evaluator.problems import FormulaError, needs_array_formula, wrong_count
from dicebook.evaluator.syntax.tree import (
    AGAINST_ZERO,
    OMITTED,
    OWN_CELL,
    ArrayConstant,
    DefinedName,
    FunctionCall,
    LetValue,
    LiteralValue,
    Node,
    OperatorChain,
    Reference,
    TableReference,
)

_MOST_SPELT_OUT_DRAWS = 64  # a larger RANDARRAY is drawn whole, so a caller cannot set its results
_MOST_RANDARRAY_ARGUMENTS = 5
_MOST_RANGE_CHOICES = 500  # SUM(IF(x,A:A,B:B)) is compiled as two SUMs, and such choices multiply
_EQUALS_EMPTY_TEXT = (("=", LiteralValue("")),)  # the links of the OperatorChain A1=""


def _top_left(evaluate: Expression, frame: Frame) -> Array:
    value: Array = evaluate(frame)[0, 0]
    return value


def compile_tree(
    tree: Node,
    vocabulary: Vocabulary,
    *,
    is_array_formula: bool = False,
    if_array: Callable[[Expression, Frame], Array] = _top_left,
    circle: Circle | None = None,
) -> CompiledFormula:
    """Compile a tree whose defined names and table references have been replaced.

    `vocabulary` turns constants into arrays: it "boxes" a text or an error as a special float.
    `if_array` gives the cell's value when the formula's result is an array. `circle` has the cells
    of a circular reference that the formula seemed to be in. OFFSET and INDEX then avoid them.
    """
    compiler = _Compiler(vocabulary, is_array_formula, circle)
    evaluate, is_array, _ = compiler.root(tree)
    if is_array:
        evaluate = partial(if_array, evaluate)
    if compiler.formula.tracks_branches:
        evaluate = partial(_tracking_branches, evaluate)
    compiler.formula.evaluate = evaluate
    return compiler.formula


class _Compiler:
    """Compiles one formula, and notes in `formula` what it reads and draws."""

    def __init__(
        self, vocabulary: Vocabulary, is_array_formula: bool, circle: Circle | None
    ) -> None:
        self.formula = CompiledFormula()
        self.vocabulary = vocabulary
        self.is_array_formula = is_array_formula
        self.circle = circle
        self.is_in_let = False
        self.let_values: dict[tuple[LetValue, bool, bool], CompiledNode] = {}
        """The values of LET compiled so far, by (node, in_array, may_be_cell)."""
        self.spelt_out_draws: dict[int, FunctionCall] = {}
        """By the id of a RANDARRAY's node, so that a LET that compiles it twice draws only once."""
        self.range_choices = 0
        """How many calls like SUM(IF(x,A:A,B:B)) have been split so far."""

    @property
    def picker(self) -> Picker:
        """The compiler of windows. One that was kept would form a cycle, and delay freeing."""
        return Picker(self.formula, self.picking_number, self.circle)

    # Values

    def root(self, node: Node) -> CompiledNode:
        """The whole formula. IF(test,x,"") and IF(A1="","",x) are common, so get quicker code."""
        if self.is_array_formula:
            return self.value(node, in_array=True)
        match node:
            case FunctionCall("IF", (test, then, LiteralValue(""))):
                return self.quick_if(if_else_empty, test, then)
            case FunctionCall("IF", (test, LiteralValue(""), otherwise)):
                if isinstance(test, OperatorChain) and test.links == _EQUALS_EMPTY_TEXT:
                    self.count_test(test)
                    return self.quick_if(empty_or_else, test.first, otherwise)
        return self.value(node, in_array=False)

    def quick_if(self, run: Callable[..., Array], test: Node, branch: Node) -> CompiledNode:
        """A form of IF that is given its test and its one branch as expressions."""
        parts = [self.value(test, in_array=False), self.value(branch, in_array=False)]
        if any(part.is_array for part in parts):
            raise needs_array_formula("IF")
        return CompiledNode(partial(run, *(part.evaluate for part in parts)))

    def value(self, node: Node, in_array: bool) -> CompiledNode:
        """Any node, where a value is wanted."""
        match node:
            case LiteralValue(value):
                constant = self.vocabulary.box([value])
                return CompiledNode(lambda frame: constant)
            case ArrayConstant(rows):
                values = self.vocabulary.box(value for row in rows for value in row)
                array = values.reshape(len(rows), -1, 1)
                return CompiledNode(lambda frame: array, is_array=True)
            case Reference():
                return self.reference(node, in_array)
            case OperatorChain():
                return self.operators(node, in_array)
            case FunctionCall():
                return self.call(node, in_array)
            case LetValue():
                return self.let_value(node, in_array, may_be_cell=False)
            case DefinedName() | TableReference():
                raise AssertionError("names are resolved before compiling")

    def reference(self, node: Reference, in_array: bool) -> CompiledNode:
        """A cell's value; or a range, as an array or as one cell by implicit intersection."""
        self.formula.references[node] += 1
        if node.is_cell:
            return CompiledNode(lambda frame: frame.cell(node))
        if in_array:
            return CompiledNode(lambda frame: frame.array(node), is_array=True)
        if self.is_in_let:  # Excel would have saved it as an array formula
            raise needs_array_formula("LET")
        self.formula.needs_own_row = True
        return CompiledNode(lambda frame: frame.intersection(node))

    def operators(self, node: OperatorChain, in_array: bool) -> CompiledNode:
        """A chain such as A1+B1-2, worked from the left. A link is a symbol and its operand."""
        self.count_test(node)
        first, is_array, _ = self.value(node.first, in_array)
        steps = []
        for symbol, operand in node.links:
            right = self.value(operand, in_array)
            is_array = is_array or right.is_array
            operator = partial(over_arrays, OPERATORS[symbol]) if is_array else OPERATORS[symbol]
            steps.append((operator, right.evaluate))
            if symbol.endswith(AGAINST_ZERO):  # A1-B1=0 may warn that Excel rounds differently
                self.formula.tracks_branches = True

        def evaluate(frame: Frame) -> Array:
            result: Array = first(frame)
            for operator, right in steps:
                result = operator(frame, result, right(frame))
            return result

        return CompiledNode(evaluate, is_array)

    def count_test(self, node: OperatorChain) -> None:
        """Note a chain such as A2="" or A2<>0, to which all numbers but 0 are alike."""
        match node:
            case OperatorChain(Reference() as cell, (("=" | "<>", LiteralValue("" | 0)),)):
                self.formula.tests[cell] += 1

    def let_value(self, node: LetValue, in_array: bool, *, may_be_cell: bool) -> CompiledNode:
        """A value in a LET. It is compiled, and calculated, once for each way that it is used.

        `may_be_cell` is for a use like SUM(x), where x may stand for a cell: see `cell_or_number`.
        """
        key = node, in_array, may_be_cell
        if key not in self.let_values:
            was_in_let = self.is_in_let
            self.is_in_let = True
            if may_be_cell:
                inner = CompiledNode(self.cell_or_number(node.value, in_array))
            else:
                inner = self.value(node.value, in_array)
            self.is_in_let = was_in_let
            self.let_values[key] = CompiledNode(
                lambda frame: frame.once(key, inner.evaluate), inner.is_array
            )
        return self.let_values[key]

    # Functions

    def call(self, node: FunctionCall, in_array: bool) -> CompiledNode:
        """Any call. Those that need more than their arguments' values have methods of their own."""
        name = node.function
        refuse_if_apps_disagree(node, in_array=in_array, is_array_formula=self.is_array_formula)
        if name in chance.DRAWS:
            return self.draw(node, in_array)
        if name == "RANDARRAY":
            return self.randarray(node)
        if name in position.POSITION_FUNCTIONS:
            return self.position(node, in_array)
        if name == "SINGLE":
            return self.single(node)
        if choice := with_choice_outside(node):  # SUM(IF(x,A:A,B:B)) as IF(x,SUM(A:A),SUM(B:B))
            self.range_choices += 1
            if self.range_choices > _MOST_RANGE_CHOICES:
                raise FormulaError("unsupported", "the formula chooses among too many ranges")
            return self.value(choice, in_array)
        if self.picker.needs_window(node, in_array):
            return self.picked_value(node, in_array)
        if _is_line_of_array(node):
            return self.function(FunctionCall(INDEX_LINE, node.arguments), in_array)
        return self.function(node, in_array)

    def function(self, node: FunctionCall, in_array: bool) -> CompiledNode:
        """A call of a function in the registry, adapted to any arrays or windows given to it.

        An argument counts as an array only where the function takes one value. For example:

            SUM({1,2})              not adapted, since SUM takes a range
            ABS({1,-2})             `over_arrays` gives a result for each element
            IF({1,0},A1,B1)         `choose_over_arrays` takes a branch for each element
            SUM(OFFSET(A1,0,0,B1))  `over_windows` gives each recalculation its own range
        """
        name = node.function
        function = FUNCTIONS[name]
        parameters = checked_parameters(node)
        draws_before = len(self.formula.draws)
        arguments = []
        for kind, argument in zip(parameters, node.arguments, strict=True):
            arguments.append(self.argument(kind, argument, in_array))
        has_draws = len(self.formula.draws) > draws_before
        has_arrays = any(argument.is_array for argument in arguments)

        run = self.index_function(node, in_array) if name == "INDEX" else function.run
        chooses_a_branch = "lazy" in parameters  # as IF does
        if has_arrays and chooses_a_branch:
            # IF goes element by element only in an array formula. Even there, it is not clear
            # whether a draw in a branch is made once, or for each element.
            if has_draws or not self.is_array_formula:
                raise needs_array_formula(name)
            run = partial(choose_over_arrays, name, run, parameters)
        elif has_arrays:
            # An array cannot hold arrays. INDEX takes several numbers only in an array formula.
            if function.gives_array or (name == "INDEX" and not self.is_array_formula):
                raise needs_array_formula(name)
            run = partial(over_arrays, run)
        if any(argument.is_window for argument in arguments):
            run = partial(over_windows, name, run)
        return CompiledNode(calling(run, arguments), is_array=has_arrays or function.gives_array)

    def index_function(self, node: FunctionCall, in_array: bool) -> Callable[..., Array]:
        """The function that calculates INDEX of one cell.

        A row or column number may turn out to be 0, which asks for them all. For a plain range
        outside an array, one is then taken by implicit intersection. Otherwise that is refused.
        """
        self.formula.picks = True
        run, cells = FUNCTIONS["INDEX"].run, node.arguments[0]
        if isinstance(cells, Reference) and not in_array:
            return partial(run, own_place=partial(position.own_place_in, cells))
        self.formula.tracks_branches = True
        return run

    def argument(self, kind: str, node: Node, in_array: bool) -> CompiledNode:
        """An argument, in the form that its kind of parameter takes.

        "range" and "array" take an Area, and "omissible" takes None for an empty argument.
        A "criterion", as in COUNTIF, takes ">"&A1 as a sign and numbers, to save making texts.
        "lazy" is for a branch of IF. Any other argument is passed as its value.
        """
        if kind in RANGE_KINDS:
            return self.area(node, in_array or kind == "array")
        if kind == "omissible" and node == OMITTED:
            return CompiledNode(lambda frame: None)
        if kind == "criterion" and (parts := _as_threshold(node)):
            symbol, operand = parts
            join = partial(criteria.join_criterion, symbol)
            return CompiledNode(calling(join, [self.value(operand, in_array)]))
        evaluate, is_array, _ = self.value(node, in_array)
        if kind == "lazy":  # the function is given the expression itself, to call if it needs to
            return CompiledNode(lambda frame: evaluate, is_array)
        return CompiledNode(evaluate, is_array)

    def area(self, node: Node, in_array: bool) -> CompiledNode:
        """An argument that takes a range. A single value becomes an Area of one cell."""
        if isinstance(node, Reference) and not node.is_cell:
            self.formula.references[node] += 1
            return CompiledNode(lambda frame: frame.area(node))
        if is_on_sheet(node) and gives_range(node):  # such as OFFSET(A1,0,0,9)
            return CompiledNode(self.picker.window(node), is_window=True)
        # A value is "direct" if it is not read from a cell, like the "2" in SUM("2").
        # `gives_reference` holds for what may stand for a cell itself, such as IF(B1,A1,2).
        is_direct = not gives_reference(node) or (in_array and gives_array(node))
        if is_direct:
            evaluate = self.value(node, in_array).evaluate
        else:
            evaluate = self.cell_or_number(node, in_array)
        return CompiledNode(lambda frame: Area.of(evaluate(frame), is_direct))

    def cell_or_number(self, node: Node, in_array: bool) -> Expression:
        """An argument that may give a cell or a value, like the IF in SUM(IF(A1,B1,"2")).

        SUM skips the text in a cell, but makes a number of text that it is given directly. So the
        branches that are not cells are made into numbers here.
        """
        if not gives_reference(node):
            evaluate = self.value(node, in_array).evaluate
            return lambda frame: to_number(frame.vocabulary, evaluate(frame))
        match node:
            case LetValue():
                return self.let_value(node, in_array, may_be_cell=True).evaluate
            case FunctionCall("IF" | "CHOOSE" as name, (condition, *choices)):
                checked_parameters(node)  # refuses a wrong number of arguments
                test = self.value(condition, in_array)
                if test.is_array:
                    raise needs_array_formula(name)
                branches = [self.cell_or_number(choice, in_array) for choice in choices]
                return lambda frame: FUNCTIONS[name].run(frame, test.evaluate(frame), *branches)
        if gives_range(node) and is_on_sheet(node):
            raise FormulaError("unsupported", "a range that is chosen here is not supported")
        # In SUM(INDEX(A1:A9,B1)), a 0 in B1 means all nine cells, with no implicit intersection.
        # Compiled as in an array, INDEX refuses that 0.
        is_single_value = not gives_array(node)
        return self.value(node, in_array or is_single_value).evaluate

    def single(self, node: FunctionCall) -> CompiledNode:
        """The @ operator, which takes one value. A file spells @A1:A9 as SINGLE(A1:A9)."""
        if len(node.arguments) != 1:
            raise wrong_count("@", len(node.arguments))
        (operand,) = node.arguments
        was_in_let = self.is_in_let
        if isinstance(operand, Reference):  # with @ before it, a range in a LET is no array
            self.is_in_let = False
        in_array = self.is_array_formula and not gives_reference(operand)
        evaluate, is_array, _ = self.value(operand, in_array)
        self.is_in_let = was_in_let
        return CompiledNode(partial(_top_left, evaluate) if is_array else evaluate)

    def position(self, node: FunctionCall, in_array: bool) -> CompiledNode:
        """ROW, COLUMN, ROWS or COLUMNS. In an array, the first two give a number for each cell."""
        self.formula.asks_its_place = True
        name = node.function
        is_row_or_column = name in ("ROW", "COLUMN")
        if is_row_or_column and not node.arguments:
            return CompiledNode(partial(position.position, name, OWN_CELL))
        if len(node.arguments) == 1:
            (cells,) = node.arguments
            is_array = in_array and is_row_or_column and gives_range(cells)
            if isinstance(cells, Reference) and not is_array:
                return CompiledNode(partial(position.position, name, cells))
            self.formula.needs_own_row = True
            if isinstance(cells, Reference):
                return CompiledNode(partial(position.positions, name, cells), is_array=True)
            if is_on_sheet(cells) and not is_array:
                window = self.picker.picked(cells).evaluate
                return CompiledNode(lambda frame: position.position_of_window(name, window(frame)))
        raise FormulaError("unsupported", f"{name} is supported for one reference only")

    # Windows

    def picked_value(self, node: FunctionCall, in_array: bool) -> CompiledNode:
        """A picked range where a value is wanted: all its cells in an array, and else one."""
        name = "a range" if node.function == ":" else node.function
        if in_array and gives_range(node):
            read = partial(over_windows, name, lambda frame, area: area.whole_grid())
            return CompiledNode(
                calling(read, [CompiledNode(self.picker.window(node))]), is_array=True
            )
        read = partial(over_windows, name, lambda frame, area: area.grid[0, 0])  # its only cell
        return CompiledNode(calling(read, [CompiledNode(self.picker.window(node, one_cell=True))]))

    def picking_number(self, node: Node) -> Expression:
        """An argument of OFFSET or INDEX that says which cells to pick."""
        evaluate, is_array, _ = self.value(node, self.is_array_formula)
        if is_array:
            raise needs_array_formula("OFFSET or INDEX")
        return evaluate

    # Draws

    def draw(self, node: FunctionCall, in_array: bool) -> CompiledNode:
        """RAND or RANDBETWEEN."""
        roll, argument_count = chance.DRAWS[node.function]
        if len(node.arguments) != argument_count:
            raise wrong_count(node.function, len(node.arguments))
        nth = self.formula.add_draw(node)  # its place among this formula's draws
        bounds = [self.value(argument, in_array) for argument in node.arguments]
        is_array = any(bound.is_array for bound in bounds)
        if is_array:
            self.formula.has_unchosen_draws = True
            evaluate = calling(partial(over_arrays, chance.randbetween_over_arrays), bounds)
        else:
            evaluate = calling(partial(roll, nth), bounds)
        if self.is_in_let:  # every use of the LET's name must see the same result
            return CompiledNode(lambda frame: frame.once(nth, evaluate), is_array)
        return CompiledNode(evaluate, is_array)

    def randarray(self, node: FunctionCall) -> CompiledNode:
        """RANDARRAY. A small one with constant arguments becomes one plain draw for each value."""
        if len(node.arguments) > _MOST_RANDARRAY_ARGUMENTS:
            raise wrong_count(node.function, len(node.arguments))
        repeated = as_repeated_draw(node)
        if repeated and repeated.height * repeated.width <= _MOST_SPELT_OUT_DRAWS:
            if id(node) not in self.spelt_out_draws:
                self.spelt_out_draws[id(node)] = repeated.spelt_out()
            return self.function(self.spelt_out_draws[id(node)], in_array=False)

        nth = self.formula.add_draw(node)
        self.formula.has_unchosen_draws = True
        arguments = [
            self.argument("omissible", argument, self.is_array_formula)
            for argument in node.arguments
        ]
        if any(argument.is_array for argument in arguments):
            raise needs_array_formula(node.function)
        evaluate = calling(chance.randarray, arguments)
        return CompiledNode(lambda frame: frame.once(nth, evaluate), is_array=True)


def _is_line_of_array(call: FunctionCall) -> bool:
    """Whether this is like INDEX({1,2;3,4},0,1): a whole row or column of a calculated array."""
    is_index = call.function == "INDEX" and len(call.arguments) <= 3
    return is_index and gives_range(call) and not is_on_sheet(call)


def _as_threshold(criterion: Node) -> tuple[str, Node] | None:
    """The two parts of a criterion that is written like ">"&A1."""
    match criterion:
        case OperatorChain(LiteralValue(str(symbol)), (("&", operand),)):
            if symbol in criteria.ORDERINGS and not gives_array(operand):
                return symbol, operand
    return None


def _tracking_branches(evaluate: Expression, frame: Frame) -> Array:
    """Calculate a formula, with each IF telling the frame where its branches are taken."""
    frame.in_branch = TRUE  # outside any IF, every value is used
    return evaluate(frame)
