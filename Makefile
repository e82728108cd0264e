PYTHON ?= python3
# Set BIN to the bin folder of another environment to use that one as it is.
BIN ?= $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
ready = $(if $(filter $(CURDIR)/.venv/bin,$(BIN)),.venv/has-$(1))

.PHONY: book test lab check-site refresh studies benchmark clean
.PRECIOUS: .venv/has-%

book: $(call ready,book)
	"$(BIN)/python" tools/build_book.py

test: $(call ready,test) $(call ready,book)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/pytest" -q
	"$(BIN)/pytest" -q --nbval --nbval-current-env notebooks

lab: $(call ready,lab)
	"$(BIN)/jupyter" lab notebooks

check-site: $(call ready,browser)
	"$(BIN)/python" tools/check_site.py _build/html

refresh: $(call ready,book)
	"$(BIN)/python" tools/refresh_notebooks.py

studies: $(call ready,test)
	"$(BIN)/python" -m cpslib.paper.studies $(ONLY)

benchmark: $(call ready,benchmark)
	"$(BIN)/python" -m benchmarks

clean:
	rm -rf _build

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	.venv/bin/python -m pip install --constraint constraints.txt --editable ".[$*]"
	touch $@
