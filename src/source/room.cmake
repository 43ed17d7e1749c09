cobeq_embed(source services/*)
