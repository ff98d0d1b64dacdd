{# The batch is the relation that holds, or selects, the rows of one run.
   dbt runs Python only for a `statement` that stands in the materialization itself. #}
{% materialization incremental, adapter='snowflake', supported_languages=['sql', 'python'] %}
  {% set outer_tag = set_query_tag() %}
  {% set relation = this.incorporate(type='table') %}
  {% set existing = load_relation(this) %}
  {% set strategy = config.get('incremental_strategy') or 'default' %}
  {% set batch_kind = dbt_snowflake_get_tmp_relation_type(strategy, config.get('unique_key'), model.language) %}
  {% set batch = make_temp_relation(this).incorporate(type='view' if batch_kind == 'view' else 'table') %}
  {% set batch = resolve_incremental_tmp_relation(batch) %}
  {% set on_schema_change = incremental_validate_on_schema_change(config.get('on_schema_change')) %}
  {% set full_refresh = should_full_refresh() %}

  {% do run_hooks(pre_hooks) %}
  {% if existing is none or existing.is_view or full_refresh %}
    {% if relation.needs_to_drop(existing) %}
      {% do drop_relation_if_exists(existing) %}
    {% endif %}
    {% call statement('main', language=model.language) -%}
      {{ create_table_as(false, relation, compiled_code, model.language) }}
    {%- endcall %}
  {% elif existing.is_dynamic_table %}
    {% do exceptions.raise_compiler_error(
      relation ~ ' is a dynamic table. Run with --full-refresh to rebuild it as an incremental model.'
    ) %}
  {% else %}
    {% call statement('create_tmp_relation', language=model.language) -%}
      {%- if batch_kind == 'view' -%}
        {{ snowflake__create_view_as_with_temp_flag(batch, compiled_code, true) }}
      {%- elif batch_kind == 'transient' -%}
        {{ snowflake__create_table_transient_sql(batch, compiled_code) }}
      {%- else -%}
        {{ create_table_as(true, batch, compiled_code, model.language) }}
      {%- endif -%}
    {%- endcall %}

    {# As `adapter.expand_target_column_types`, for which dbt would build two more Jinja contexts. #}
    {% do adapter.lengthen_columns(relation, get_columns_in_relation(batch), get_columns_in_relation(relation)) %}
    {% set columns = process_schema_changes(on_schema_change, batch, existing) or get_columns_in_relation(existing) %}
    {% call statement('main') -%}
      {{ adapter.get_incremental_strategy_macro(context, strategy)({
        'target_relation': relation,
        'temp_relation': batch,
        'dest_columns': columns,
        'unique_key': config.get('unique_key'),
        'incremental_predicates': config.get('predicates') or config.get('incremental_predicates'),
        'catalog_relation': adapter.build_catalog_relation(config.model),
      }) }}
    {%- endcall %}
  {% endif %}
  {% do drop_relation_if_exists(batch) %}
  {% do run_hooks(post_hooks) %}

  {% set may_have_old_grants = should_revoke(existing and existing.is_table, full_refresh) %}
  {% do apply_grants(relation, config.get('grants'), may_have_old_grants) %}
  {% do persist_docs(relation, model) %}
  {% do unset_query_tag(outer_tag) %}
  {% do return({'relations': [relation]}) %}
{% endmaterialization %}


{# A view will do unless the strategy reads the batch twice, and so needs the same rows both times. #}
{% macro dbt_snowflake_get_tmp_relation_type(strategy, unique_key, language) %}
  {% set stated = config.get('tmp_relation_type') %}
  {% set deletes_first = strategy in ('delete+insert', 'microbatch') %}
  {% set needs_table = deletes_first and unique_key is not none %}

  {% if language == 'python' and stated not in (none, 'table') %}
    {% do exceptions.raise_compiler_error(
      'A Python model only supports `table` for `tmp_relation_type`, not `' ~ stated ~ '`.'
    ) %}
  {% elif language == 'python' or snowflake__is_catalog_linked_database(relation=config.model) %}
    {% do return('table') %}
  {% elif stated in ('table', 'transient') %}
    {% do return(stated) %}
  {% elif stated and needs_table %}
    {% do exceptions.raise_compiler_error(
      'With a `unique_key`, the `' ~ strategy ~ '` strategy only supports `table` or `transient` for '
      ~ '`tmp_relation_type`, not `' ~ stated ~ '`.'
    ) %}
  {% endif %}
  {% set is_built_in = deletes_first or strategy in ('default', 'merge', 'append', 'insert_overwrite') %}
  {% do return('view' if stated == 'view' or (is_built_in and not needs_table) else 'table') %}
{% endmacro %}


{# A project overrides this to keep its batches elsewhere. #}
{% macro resolve_incremental_tmp_relation(tmp_relation) %}
  {% do return(adapter.dispatch('resolve_incremental_tmp_relation', 'dbt')(tmp_relation)) %}
{% endmacro %}


{% macro snowflake__resolve_incremental_tmp_relation(tmp_relation) %}
  {% do return(tmp_relation) %}
{% endmacro %}
