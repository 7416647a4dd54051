"""The symbols of amsmath and amssymb that exgen can set.

An entry is a command (`-` for none), its character, and its spoken name if that is not the command.
"""

import unicodedata
from typing import NamedTuple

_TABLES = {
    "letter": """alpha α; beta β; gamma γ; delta δ; epsilon ϵ; varepsilon ε epsilon; zeta ζ; eta η;
        theta θ; vartheta ϑ theta; iota ι; kappa κ; lambda λ; mu μ; nu ν; xi ξ; pi π; varpi ϖ pi;
        rho ρ; varrho ϱ rho; sigma σ; varsigma ς sigma; tau τ; upsilon υ; phi ϕ; varphi φ phi;
        chi χ; psi ψ; omega ω; ell ℓ; imath ı i; jmath ȷ j""",
    "upright": """Gamma Γ; Delta Δ; Theta Θ; Lambda Λ; Xi Ξ; Pi Π; Sigma Σ; Upsilon Υ; Phi Φ; Psi Ψ;
        Omega Ω""",
    "ordinary": r"""infty ∞ infinity; partial ∂; nabla ∇; top ⊤ transpose; intercal ⊺ transpose;
        bot ⊥ perpendicular; prime ′; - ″ double prime; dagger †; emptyset ∅ the empty set;
        varnothing ∅ the empty set; forall ∀ for all; exists ∃ there exists; neg ¬ not;
        ldots … and so on; dots … and so on; cdots ⋯ and so on; vdots ⋮ and so on;
        ddots ⋱ and so on; checkmark ✓ check; angle ∠; square □; % % percent; $ $ dollars;
        # # number of; & & and; _ _ underscore; - / over; - ! factorial; - . .; - ? ?;
        vert | given; | ‖ double bar; Vert ‖ double bar; backslash \ backslash""",
    "binary": """- + plus; - − minus; pm ± plus or minus; mp ∓ minus or plus; times × times;
        cdot ⋅ times; div ÷ divided by; ast ∗ star; star ⋆; circ ∘ circle; bullet ∙; cup ∪ union;
        cap ∩ intersection; setminus ∖ without; wedge ∧ and; land ∧ and; vee ∨ or; lor ∨ or;
        oplus ⊕ direct sum; otimes ⊗ Kronecker product; odot ⊙ elementwise product""",
    "relation": """- = equals; - < is less than; - > is greater than; - : colon;
        le ≤ is at most; leq ≤ is at most; leqslant ⩽ is at most; ge ≥ is at least;
        geq ≥ is at least; geqslant ⩾ is at least; ne ≠ is not equal to; neq ≠ is not equal to;
        approx ≈ is approximately; sim ∼ is distributed as; simeq ≃ is approximately;
        cong ≅ is congruent to; equiv ≡ is identical to; doteq ≐ is approximately;
        triangleq ≜ is defined as; propto ∝ is proportional to; asymp ≍ is of the order of;
        ll ≪ is much less than; gg ≫ is much greater than; lesssim ≲ is at most about;
        gtrsim ≳ is at least about; nleq ≰ is not at most; ngeq ≱ is not at least;
        prec ≺ precedes; succ ≻ succeeds; preceq ⪯ precedes or equals; succeq ⪰ succeeds or equals;
        in ∈ is in; notin ∉ is not in; ni ∋ contains; subset ⊂ is a subset of;
        subseteq ⊆ is a subset of; supset ⊃ contains; supseteq ⊇ contains; mid ∣ given;
        perp ⟂ is perpendicular to; parallel ∥ is parallel to; to → to; rightarrow → to;
        longrightarrow ⟶ to; leftarrow ← gets; gets ← gets; leftrightarrow ↔ both ways;
        mapsto ↦ maps to; uparrow ↑ up to; downarrow ↓ down to; Rightarrow ⇒ implies;
        Longrightarrow ⟹ implies; implies ⟹; Leftarrow ⇐ is implied by;
        Leftrightarrow ⇔ if and only if; Longleftrightarrow ⟺ if and only if;
        iff ⟺ if and only if; therefore ∴""",
    "opening": """- ( open bracket; - [ open bracket; { { open brace; lbrace { open brace;
        langle ⟨ open angle bracket; lfloor ⌊ floor of; lceil ⌈ ceiling of;
        lvert | absolute value of; lVert ‖ norm of""",
    "closing": """- ) close bracket; - ] close bracket; } } close brace; rbrace } close brace;
        rangle ⟩ close angle bracket; rfloor ⌋ end floor; rceil ⌉ end ceiling;
        rvert | end absolute value; rVert ‖ end norm""",
    "punctuation": "- , comma; colon : colon",
    "large": """sum ∑; prod ∏ product; bigcup ⋃ union; bigcap ⋂ intersection; int ∫ integral;
        iint ∬ double integral""",
}

SYMBOLS: dict[str, tuple[str, str]] = {";": ("punctuation", ";")}
"""The kind and character of what is typed: a command, or the character itself."""
SPOKEN: dict[tuple[str, str], str] = {}
for _kind, _table in _TABLES.items():
    for _command, _character, *_words in map(str.split, _table.split(";")):
        if _command == "-" or not _character.isascii():
            SYMBOLS.setdefault(_character, (_kind, _character))
        SPOKEN[_kind, _character] = " ".join(_words) or _command
        if _command != "-":
            SYMBOLS["\\" + _command] = (_kind, _character)
SYMBOLS |= {"-": SYMBOLS["−"], "*": SYMBOLS["∗"], "·": SYMBOLS["⋅"], "|": ("ordinary", "|")}

FUNCTIONS = r"\\(arg|(arc)?(sin|cos|tan)|(sin|cos|tan)h|cot|sec|csc|deg|dim|exp|ker|lg|ln|log)"
FUNCTIONS_WITH_LIMITS = r"\\(det|gcd|inf|lim|liminf|limsup|max|min|Pr|sup)"
SPACES = {
    r"\,": "0.167",
    r"\:": "0.222",
    r"\;": "0.278",
    r"\!": "-0.167",
    "\\ ": "0.333",
    "~": "0.333",
    r"\enspace": "0.5",
    r"\quad": "1",
    r"\qquad": "2",
}
FONTS = {
    r"\mathbf": "BOLD",
    r"\boldsymbol": "BOLD ITALIC",
    r"\bm": "BOLD ITALIC",
    r"\mathbb": "DOUBLE-STRUCK",
    r"\mathcal": "SCRIPT",
    r"\mathfrak": "FRAKTUR",
    r"\mathsf": "SANS-SERIF",
    r"\mathtt": "MONOSPACE",
    r"\mathit": "ITALIC",
    r"\mathrm": "",
}


class Accent(NamedTuple):
    combining: str
    alone: str
    spoken: str
    typst: str
    wide: bool = False


ACCENTS = {
    r"\hat": Accent("\u0302", "ˆ", "hat", "hat"),
    r"\widehat": Accent("\u0302", "^", "hat", "hat", wide=True),
    r"\tilde": Accent("\u0303", "˜", "tilde", "tilde"),
    r"\widetilde": Accent("\u0303", "~", "tilde", "tilde", wide=True),
    r"\bar": Accent("\u0304", "¯", "bar", "macron"),
    r"\overline": Accent("\u0305", "―", "bar", "overline", wide=True),
    r"\check": Accent("\u030c", "ˇ", "check", "caron"),
    r"\dot": Accent("\u0307", "˙", "dot", "dot"),
    r"\ddot": Accent("\u0308", "¨", "double dot", "dot.double"),
    r"\vec": Accent("\u20d7", "→", "vector", "arrow"),
}


def in_font(character: str, font: str) -> str:
    """Unicode's own bold, script or other form of a letter or digit, where it has one."""
    name = unicodedata.name(character, "")
    for word in ("LATIN ", "GREEK ", "LETTER ", "LUNATE "):
        name = name.replace(word, "")
    if character.isdigit():
        font = font.removesuffix(" ITALIC")
    # A few letters, such as ℝ, were in Unicode before the rest of their alphabets.
    for candidate in (f"MATHEMATICAL {font}", font.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{candidate} {name}")
        except KeyError:
            continue
    return character
