import Demo.Repeat

theorem Demo.main : False := Demo.lemma
