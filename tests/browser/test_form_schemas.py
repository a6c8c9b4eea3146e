"""The schema that is read from a form's source is the one that Chromium registers."""

import pytest

import edge_sync
from tests.browser import web

# One form to a line.
CONTROLS = r"""
<p>No controls.</p>
<input name=a><input name=b type=search required><input name=c type=email multiple><input name=d type=url>
<input name=a type=tel minlength=3 maxlength=9 value=1><input name=b type=password placeholder=P>
<textarea name=a required pattern=x>Some <b>text</b></textarea>
<input name=a type=unheard><input name=b type=NUMBER><INPUT NAME=c REQUIRED><input name=" d ">
<input name=a pattern="[a-z]{2,5}"><input name=b pattern="\d+(\.\d\d)?"><input name=c pattern="">
<input name=a pattern="[a-z-]+"><input name=b pattern="("><input name=c pattern="[\w\-.]+@\p{L}+">
<input name=a pattern="\_"><input name=b pattern="[0-9()]+"><input name=c pattern="[^@\s]+"><input name=d pattern="[\w-.]">
<input name=a type=number><input name=b type=number min=1 max=10 required>
<input name=a type=number step=any><input name=b type=number step=.1 min=0.3><input name=c type=number step=1e1>
<input name=a type=number min=1 step=2><input name=b type=number value=0.5><input name=c type=number step=0>
<input name=a type=number min=x max=" 1"><input name=b type=number min=-5 max=-9 pattern="\d">
<input name=a type=range><input name=b type=range min=200 required><input name=c type=range step=any>
<input name=a type=range min=1 max=9 step=2><input name=b type=range min=0 max=1 step=0.25 readonly>
<input name=a type=date min=2020-01-01><label>Day <input name=b type=date required></label>
<input name=a type=time><input name=b type=time step=1><input name=c type=time step=0.5><input name=d type=time step=any>
<input name=a type=datetime-local><input name=b type=datetime-local step=30><input name=c type=datetime-local step=0.1>
<input name=a type=month><input name=b type=week><input name=c type=color required>
<input name=a type=hidden value=1><input name=b type=hidden toolparamdescription=B><input name=c type=hidden toolparamdescription="">
<input name=a type=file><input name=b type=submit><input name=c type=reset><button name=d></button><output name=e></output>
<input><input name=""><select></select><input name=a>
<input name=a disabled><input name=b readonly><textarea name=c readonly></textarea><input name=d type=checkbox readonly>
<fieldset disabled><legend><input name=a></legend><div><input name=b></div></fieldset>
<input name=a><input name=a><input name=b disabled><input name=b>
<input type=hidden name=a value=0><input type=checkbox name=a value=1><input name=b><button name=b></button>
<label><input type=checkbox name=a value=yes required> Agree</label>
<label><input type=checkbox name=a value=1> One</label><label><input type=checkbox name=a value=2> Two</label>
<label>One <input type=radio name=a value=1></label><input type=radio name=a required>
<label>Only <input type=radio name=a value=1></label><input type=radio name=b value=1 disabled><input type=radio name=b value=2>
<fieldset toolparamdescription=Size><legend>L</legend><input type=radio name=a value=s><input type=radio name=a value=m><input name=b></fieldset>
<fieldset toolparamdescription=Outer><fieldset><input type=radio name=a value=1 toolparamdescription=x><input type=radio name=a value=2></fieldset></fieldset>
<fieldset toolparamdescription=Both><fieldset toolparamdescription=A><input type=checkbox name=a value=1></fieldset><input type=checkbox name=a value=2></fieldset>
<select name=a required><option value="">Pick</option><option value=1 disabled> One </option><option>  Two   words </option></select>
<select name=a><option>A<option>B &amp; C<optgroup label=G><option value=d>D</optgroup></select>
<select name=a multiple><option value=1>One</option><option value=2></option></select><select name=b></select>
<label for=x1>  One   <b>two</b> </label><label for=x1>Again</label><input id=x1 name=a>
<label>Pick <select name=a><option>A</option></select> one <!-- now --></label>
<label>First <input name=a><input name=b></label><label for=nothing>No <input name=c></label>
<input name=a aria-description=" A "><input name=b aria-label=B title=B toolparamtitle=B><label> <input name=c aria-description=C></label>
<label>No <input name=a toolparamdescription="Caf&eacute; &quot;é&quot; &lt;1 &copy=2"></label><label>Yes <input name=b toolparamdescription=""></label>
<table><tr><td><label for=x2>In a table</label><td><input id=x2 name=a></table><p>1 < 2 > 0 & so on<input name=b>
<input name="user[email]" required><input name="tags[]" type=checkbox value=a><input name="tags[]" type=checkbox value=b>
<input name=a form=other><template><input name=b disabled></template><input name=c />
""".strip().splitlines()
FORMS = [f'<form toolname=t{n} tooldescription=" Form {n}. ">{one}</form>' for n, one in enumerate(CONTROLS)]  # fmt: skip
FORMS.append(
    "<input name=before form=out><form id=out toolname=outside tooldescription=''><input name=in></form>"
    "<label>After <input name=after form=out></label>"
)


@pytest.fixture(scope="module")
def native():
    return True


def test_each_forms_schema_is_the_one_that_chromium_registers(repo, tab):
    repo.commit({"index.html": "<!doctype html><meta charset=utf-8>\n" + "\n".join(FORMS)})
    with web.static_server(repo.root) as url:
        tab.goto(url)
        registered = tab.evaluate(
            "async () => (await document.modelContext.getTools())"
            ".map((tool) => [tool.name, [tool.description, tool.inputSchema]])"
        )
    tools = edge_sync.list_tools(repo.root).tools
    assert len(registered) == len(FORMS)
    assert {one.name: [one.description, one.input_schema] for one in tools} == dict(registered)
