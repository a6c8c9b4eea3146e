"""Edits that follow from a finding with no judgement."""
