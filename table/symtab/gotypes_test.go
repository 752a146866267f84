package symtab_test

import (
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/symtab"
)

// A declaration is an object and the position from which it can be seen.
type declaration struct {
	object types.Object
	from   token.Pos
}

type goScope = symtab.Scope[string, declaration]

// A resolver keeps one Scope for each block of a package, and resolves identifiers
// in a later pass, when the blocks have long been left.
type resolver struct {
	from    map[token.Pos]token.Pos // for a local name, where its scope begins
	scopes  map[*types.Scope]*goScope
	skipped map[*ast.Ident]bool // selectors, which are not looked up in scopes
}

func (r *resolver) survey(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.SelectorExpr:
		r.skipped[n.Sel] = true
	case *ast.AssignStmt:
		for _, left := range n.Lhs {
			r.from[left.Pos()] = n.End()
		}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			r.from[name.Pos()] = n.End()
		}
	case *ast.RangeStmt:
		for _, name := range []ast.Expr{n.Key, n.Value} {
			if name != nil {
				r.from[name.Pos()] = n.Body.Pos()
			}
		}
	case *ast.FuncType:
		r.surveyParameters(n, n.Params, n.Results)
	case *ast.FuncDecl:
		r.surveyParameters(n.Type, n.Recv)
	}
	return true
}

func (r *resolver) surveyParameters(signature *ast.FuncType, lists ...*ast.FieldList) {
	for _, list := range lists {
		for i := 0; list != nil && i < len(list.List); i++ {
			for _, name := range list.List[i].Names {
				r.from[name.Pos()] = signature.End()
			}
		}
	}
}

func (r *resolver) declare(t *testing.T, block *types.Scope, scope *goScope, local bool) {
	r.scopes[block] = scope
	for _, name := range block.Names() {
		d := declaration{object: block.Lookup(name)}
		if local {
			d.from = max(r.from[d.object.Pos()], d.object.Pos())
		}
		_, clash := scope.Define(name, d)
		require.False(t, clash)
	}
	for child := range block.Children() {
		r.declare(t, child, scope.Child(), scope.Depth() >= 2)
	}
}

// resolve passes over a binding that is declared further down, and goes on from its owner.
func (r *resolver) resolve(scope *goScope, use *ast.Ident) types.Object {
	for scope != nil {
		binding, found := scope.Lookup(use.Name)
		if !found || binding.Value.from <= use.Pos() || binding.Value.object.Pos() == use.Pos() {
			return binding.Value.object
		}
		scope = binding.Owner.Parent()
	}
	return nil
}

func typeCheck(t *testing.T, path string) (*types.Package, *types.Info, []*ast.File) {
	found, err := build.Import(path, "", 0)
	require.NoError(t, err)
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range found.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(found.Dir, name), nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		files = append(files, file)
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked, err := (&types.Config{Importer: importer.Default()}).Check(path, positions, files, info)
	require.NoError(t, err)
	return checked, info, files
}

func TestScopeAgreesWithGoTypes(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the go command and GOROOT")
	}
	var universe goScope
	for _, name := range types.Universe.Names() {
		universe.Define(name, declaration{object: types.Universe.Lookup(name)})
	}
	universe.Freeze()
	for _, path := range []string{"go/parser", "text/template/parse", "regexp/syntax", "bufio"} {
		checked, info, files := typeCheck(t, path)
		r := resolver{map[token.Pos]token.Pos{}, map[*types.Scope]*goScope{}, map[*ast.Ident]bool{}}
		for _, file := range files {
			ast.Inspect(file, r.survey)
		}
		r.declare(t, checked.Scope(), universe.Child(), false)
		resolved := 0
		for use, want := range info.Uses {
			if _, label := want.(*types.Label); label || r.skipped[use] || want.Parent() == nil {
				continue // labels, fields and methods are in no block
			}
			if got := r.resolve(r.scopes[checked.Scope().Innermost(use.Pos())], use); got != want {
				t.Errorf("%s: %s resolves to %v, not %v", path, use.Name, got, want)
			}
			resolved++
		}
		assert.Greater(t, resolved, 1000, path)
	}
}
