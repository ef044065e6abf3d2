-- A pandoc filter for slides.py: leave only what a slide can show anywhere.

-- A link between chapters leads nowhere from a deck.
function Link(link)
  return link.content
end

-- In a sentence, a fraction is written with a stroke and a root with its sign.
local function on_one_line(tex)
  local function grouped(argument)
    local inside = argument:sub(2, -2)
    local is_single = inside:match("^%d+$") or inside:match("^%a$") or inside:match("^\\%a+$")
    return is_single and argument or "(" .. inside .. ")"
  end
  tex = tex:gsub("\\sqrt%s*(%b{})", function(root) return "√" .. grouped(root) end)
  tex = tex:gsub("\\sqrt%s*(%w)", "√%1")
  tex = tex:gsub("\\[dt]?frac%s*(%d)(%d)", "\\frac{%1}{%2}")
  tex = tex:gsub("\\[dt]?frac%s*(%b{})%s*(%b{})", function(top, bottom)
    return "(" .. grouped(top) .. "/" .. grouped(bottom) .. ")"
  end)
  return tex
end

-- Text has one level of superscript, so the square in e^{-u^2} needs a sign of its own.
local function one_level(script)
  return script:walk({
    Superscript = function(inner)
      local power = pandoc.utils.stringify(inner)
      return pandoc.Str(({ ["2"] = "²", ["3"] = "³" })[power] or "^(" .. power .. ")")
    end,
  })
end

-- Of the programs that open a deck, only PowerPoint is sure to show an equation inside a sentence.
-- Pandoc's plain method sets a simple formula as text, and leaves any other between dollar signs.
-- It must be named, since newer versions write MathML unless they are told.
function Math(formula)
  if formula.mathtype == "InlineMath" then
    local simpler = pandoc.Math("InlineMath", on_one_line(formula.text))
    local html = pandoc.write(pandoc.Pandoc({ pandoc.Plain({ simpler }) }), "html", { html_math_method = "plain" })
    if not html:find("$", 1, true) then
      local text = pandoc.read(html, "html").blocks[1]
      return text:walk({ Superscript = one_level, Subscript = one_level }).content
    end
  end
end
