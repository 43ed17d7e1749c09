cobeq_embed(source built_in/services/*.cbl built_in/services/copy/*.cpy)
