int nobody_includes_this;
