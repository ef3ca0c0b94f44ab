module

public theorem Demo.lemma : False := sorry
