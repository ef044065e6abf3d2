title: The Learning Quotient
author: The learnq authors
only_build_toc_files: true
exclude_patterns: [".*", "_build", "dist", "learnq", "tests", "book/coursework/source"]

execute:
  execute_notebooks: "off" # use the stored outputs. `make book EXECUTE=1` runs every notebook
  timeout: 900 # seconds for one cell: room for a slow, busy machine
  raise_on_error: true
  show_tb: true
  stderr_output: error

parse:
  myst_enable_extensions: [amsmath, deflist, dollarmath]

latex:
  use_jupyterbook_latex: false # the PDF is printed from the web pages

sphinx:
  local_extensions:
    site_hooks: book/_tools
  config:
    # Where the book is published. The first gives each page its canonical address, and lets the PDF link to the
    # downloads. The second, on GitHub or GitLab, adds the repository's links and the launch buttons.
    site_address: ""
    repository_address: ""

    # In full, to leave out sphinx_thebe, which puts an outside address and a script error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - site_hooks
      - site_answers
      - site_api
      - site_equations
      - site_figures
      - site_glossary
      - site_materials
      - site_progress
      - site_search
    project: The Learning Quotient
    language: en
    myst_heading_anchors: 3
    numfig: false # a notebook cannot refer to a figure by number
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    copybutton_selector: "div:not(.output) > div.highlight pre"
    copybutton_exclude: .linenos, .gp, .go
    mathjax3_config:
      options:
        enableMenu: false # some of its entries fetch from the network

    templates_path: [book/_templates]
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js, answers.js, work.js, progress.js, figures.js, narrow.js]
    html_favicon: book/_static/favicon.svg
    html_context: { default_mode: auto } # light or dark, as the reader's system is
    html_use_index: false
    html_domain_indices: false
    html_show_copyright: false
    html_theme_options:
      home_page_in_toc: true
      search_bar_text: Search this book
      toc_title: On this page
      navbar_persistent: [] # or a second search box gets a bar of its own
      use_fullscreen_button: false
      footer_content_items: [author.html]
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast

    # The API reference. Docstrings give types in words, so only learnq's own names become links.
    default_role: py:obj
    nitpick_ignore_regex: [["py:.*", ".*"]]
    add_module_names: false
    toc_object_entries_show_parents: hide
    autodoc_default_options: { members: true, undoc-members: true, inherited-members: true }
    autodoc_inherit_docstrings: false
    autodoc_member_order: bysource
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    napoleon_google_docstring: false
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_rtype: false
    strip_signature_backslash: true # keeps the last underscore of names such as classes_
